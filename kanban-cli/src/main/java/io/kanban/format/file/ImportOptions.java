package io.kanban.format.file;

import io.kanban.format.time.Zone;
import java.nio.charset.Charset;
import java.nio.file.Path;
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
 */
public record ImportOptions(
        @Nullable FileFormat format,
        @Nullable Charset encoding,
        @Nullable String batch,
        Path directory,
        Path scratch,
        Zone zone) {}
