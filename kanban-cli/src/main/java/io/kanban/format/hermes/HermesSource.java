package io.kanban.format.hermes;

import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.TryLaterException;
import io.kanban.format.field.InputErrors;
import io.kanban.format.file.ImportOptions;
import io.kanban.format.file.TaskSource;
import io.kanban.internal.spi.ImportRow;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/** Imports the tasks of a Hermes kanban database. */
public final class HermesSource implements TaskSource {
    private final HermesDatabase database;
    private final ImportOptions options;

    /** @param forbidden tells the files that must not be opened, and so count as missing attachments */
    public HermesSource(Path file, ImportOptions options, Predicate<Path> forbidden) throws IOException {
        this.options = options;
        try {
            database = HermesDatabase.snapshot(file, forbidden);
        } catch (SQLException e) {
            throw unreadable(e);
        }
    }

    static KanbanException unreadable(SQLException cause) {
        String message = "cannot read the Hermes database: " + cause.getMessage();
        if (cause.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
            return new TryLaterException("busy", message, "Stop Hermes, or try again.", cause);
        }
        if (cause.getErrorCode() == SQLiteErrorCode.SQLITE_FULL.code) {
            return new TryLaterException("disk_full", message, "Free some temporary space, or set TMPDIR.", cause);
        }
        return new InvalidInputException("invalid_input", message, null, cause);
    }

    @Override
    public Pass start(Instant now, Consumer<String> notices) {
        return new Pass() {
            private long place;
            private long missingAttachments;

            @Override
            public @Nullable ImportRow next() {
                try {
                    Optional<HermesRecord> row = database.taskAfter(place);
                    if (row.isEmpty()) {
                        report(notices, missingAttachments);
                        return null;
                    }
                    place = Objects.requireNonNull(row.get().take("kanban_place", Long.class::cast));
                    return translate(row.get());
                } catch (SQLException e) {
                    throw unreadable(e);
                }
            }

            private ImportRow translate(HermesRecord row) throws SQLException {
                String id = row.takeText("id");
                if (id == null) {
                    throw InputErrors.invalid("row " + place + " of the table tasks has no id", null);
                }
                String where = "task " + InputErrors.quoted(id);
                try {
                    HermesTask task = new HermesTask(database, row, id, now);
                    missingAttachments += task.missingAttachments();
                    NewTask.Builder draft =
                            NewTask.builder().createdFrom(options.directory()).batch(options.batch());
                    options.variables().forEach(draft::env);
                    return task.translate(where, draft);
                } catch (InvalidInputException e) {
                    throw InputErrors.at(where, e);
                }
            }
        };
    }

    private void report(Consumer<String> notices, long missingAttachments) throws SQLException {
        if (missingAttachments > 0) {
            notices.accept(InputErrors.count(missingAttachments, "attachment")
                    + " not brought in: the file is not in the attachments folder beside the database, or is over"
                    + " 25 MiB; see missing_attachments in the task's payload");
        }
        database.orphans()
                .forEach((table, rows) -> notices.accept(
                        "left out " + InputErrors.count(rows, "row") + " of " + table + " naming a task that is gone"));
        if (database.mendedText()) {
            notices.accept("some text is not valid UTF-8 or holds a NUL; U+FFFD stands for each such character");
        }
    }

    @Override
    public void close() throws IOException {
        try {
            database.close();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
