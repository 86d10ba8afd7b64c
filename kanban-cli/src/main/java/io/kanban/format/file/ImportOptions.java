package io.kanban.format.file;

import io.kanban.Board;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.field.InputErrors;
import io.kanban.format.time.Zone;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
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
 * @param columns what the user says that the file's columns mean
 * @param board the status of the task with a key, if the board has one
 */
public record ImportOptions(
        @Nullable FileFormat format,
        @Nullable Charset encoding,
        @Nullable String batch,
        Path directory,
        Path scratch,
        Zone zone,
        Map<String, String> variables,
        ColumnMap columns,
        Function<String, Optional<TaskStatus>> board) {

    public ImportOptions(
            @Nullable FileFormat format,
            @Nullable Charset encoding,
            @Nullable String batch,
            Path directory,
            Path scratch,
            Zone zone) {
        this(format, encoding, batch, directory, scratch, zone, Map.of(), ColumnMap.NONE, key -> Optional.empty());
    }

    /** The encoding with this name; null for null. */
    public static @Nullable Charset charset(String option, @Nullable String name) {
        try {
            return name == null ? null : Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw InputErrors.badValue(
                    option, String.valueOf(name), "is not known", "Name it like UTF-8, windows-1251 or GBK.");
        }
    }

    public ImportOptions withVariables(Map<String, String> given) {
        return new ImportOptions(format, encoding, batch, directory, scratch, zone, given, columns, board);
    }

    public ImportOptions withColumns(ColumnMap given) {
        return new ImportOptions(format, encoding, batch, directory, scratch, zone, variables, given, board);
    }

    /** The board is asked only for a backlog's card that waits for one which is not in the file. */
    public ImportOptions withBoard(Supplier<Optional<Board>> target) {
        Function<String, Optional<TaskStatus>> statuses = key -> target.get()
                .map(Board::tasks)
                .flatMap(tasks -> Optional.ofNullable(batch)
                        .flatMap(name -> tasks.find(name + "/" + key))
                        .or(() -> tasks.find(key)))
                .map(Task::status);
        return new ImportOptions(format, encoding, batch, directory, scratch, zone, variables, columns, statuses);
    }
}
