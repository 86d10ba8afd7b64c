package io.kanban.format.file;

import io.kanban.format.time.Zone;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file of tasks.
 *
 * @param format null to tell it from the file
 * @param encoding null to tell it from the file
 * @param batch replaces the rows' own
 * @param directory what relative paths start from, and where the tasks are created from
 * @param scratch where the private copy of the input is kept
 * @param zone the zone of a time without an offset
 * @param variables set on every task, over its own; they also fill a pipeline's parameters
 * @param names the field that each of another tool's column names stands for
 */
public record ImportOptions(
        @Nullable FileFormat format,
        @Nullable Charset encoding,
        @Nullable String batch,
        Path directory,
        Path scratch,
        Zone zone,
        Map<String, String> variables,
        Map<String, String> names) {

    public ImportOptions(
            @Nullable FileFormat format,
            @Nullable Charset encoding,
            @Nullable String batch,
            Path directory,
            Path scratch,
            Zone zone) {
        this(format, encoding, batch, directory, scratch, zone, Map.of(), Map.of());
    }

    public ImportOptions withVariables(Map<String, String> given) {
        return new ImportOptions(format, encoding, batch, directory, scratch, zone, given, names);
    }

    public ImportOptions withNames(Map<String, String> given) {
        return new ImportOptions(format, encoding, batch, directory, scratch, zone, variables, given);
    }
}
