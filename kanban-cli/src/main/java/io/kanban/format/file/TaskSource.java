package io.kanban.format.file;

import io.kanban.format.field.InputErrors;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something to import. An import reads it once to check it and again to write it, and gets the same rows each time,
 * even if the original changes in between.
 */
public interface TaskSource extends AutoCloseable {
    /** One pass over the rows. */
    interface Pass {
        /** The next row, or null after the last. */
        @Nullable
        ImportRow next();
    }

    /** Starts a pass, whose delays count from {@code now}. It tells {@code notices} what it guesses, skips or changes. */
    Pass start(Instant now, Consumer<String> notices) throws IOException;

    /** The rows for an import, which may go through them several times. Call {@link #check} first. */
    default Iterable<ImportRow> rows(Instant now, Runnable onRow) {
        return () -> {
            try {
                Pass pass = start(now, alreadyTold -> {});
                return Stream.iterate(pass.next(), Objects::nonNull, previous -> {
                            onRow.run();
                            return pass.next();
                        })
                        .iterator();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    /** Reads every row, and throws at the first that is wrong. */
    default Findings check(Runnable onRow) throws IOException {
        List<String> notices = new ArrayList<>();
        Pass pass = start(Instant.now(), notices::add);
        long rows = 0;
        for (ImportRow row = pass.next(); row != null; row = pass.next()) {
            if (++rows > Checks.MAX_IMPORT_TASKS) {
                throw InputErrors.invalid(
                        row.place() + ": the limit of an import is "
                                + InputErrors.count(Checks.MAX_IMPORT_TASKS, "task"),
                        "Split the file.");
            }
            onRow.run();
        }
        if (rows == 0) {
            notices.add("the file holds no tasks");
        }
        return new Findings(rows, notices);
    }

    /** Whether the tasks are more than a copy of the file's rows, so that a dry run should show them. */
    default boolean isRewritten() {
        return false;
    }

    record Findings(long rows, List<String> notices) {}

    @Override
    void close() throws IOException;
}
