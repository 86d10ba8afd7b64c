package io.kanban.format.schedule;

import io.kanban.Board;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.format.file.ImportOptions;
import io.kanban.format.file.TaskSource;
import io.kanban.format.file.TextSource;
import io.kanban.format.time.Zone;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.ScheduleDefinition;
import io.kanban.internal.process.LiveFiles;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Reads the file of a schedule: when the schedule is set, to check it, and in each firing's first task, to load it. The
 * ticker itself reads no file, so it needs no parser and can run in any library worker.
 */
public final class ScheduledFile {
    private final BoardInternals board;
    private final Path scratch;
    private final Consumer<String> notices;

    /** @param scratch where a private copy of the file is kept while it is read */
    public ScheduledFile(Board board, Path scratch, Consumer<String> notices) {
        this.board = BoardInternals.of(board);
        this.scratch = scratch;
        this.notices = notices;
    }

    /** Throws what a firing would fail with now. A schedule without a file passes. */
    public void check(String name, NewSchedule schedule) throws IOException {
        if (schedule.file().isEmpty()) {
            return;
        }
        NewTask sample = ScheduleDefinition.forFiring(
                schedule.task(), ScheduleDefinition.name(name), Instant.EPOCH, schedule.zone());
        try {
            read(Definition.of(sample), Zone.of(schedule.zone()), true);
        } catch (ConflictException refused) {
            // Every row has been read. Setting the schedule will upgrade the board, which a dry run may not.
            if (!refused.code().equals("upgrade_needed")) {
                throw refused;
            }
        }
    }

    /** Adds the file's tasks to the batch of the task that is to load it, all or none, and returns their number. */
    public long load(NewTask loader, Zone zone) throws IOException {
        return read(Definition.of(loader), zone, false);
    }

    private long read(Definition loader, Zone zone, boolean dryRun) throws IOException {
        Path file = ScheduleDefinition.fileOf(loader);
        if (file == null) {
            throw Checks.invalid("this task is not one that a schedule made to load its file");
        }
        Path directory = Path.of(Objects.requireNonNull(loader.cwd));
        ImportOptions options =
                new ImportOptions(null, null, loader.batch, directory, scratch, zone).withVariables(loader.env);
        try (InputStream input = open(file);
                TaskSource source = new TextSource(input, file.toString(), options)) {
            TaskSource.Findings findings = source.check(() -> {});
            if (findings.rows() == 0) {
                throw Checks.invalid("there is nothing to run in " + file);
            }
            findings.notices().forEach(notices);
            return board.importing()
                    .importRows(source.rows(board.now(), () -> {}), dryRun)
                    .created();
        }
    }

    private InputStream open(Path file) {
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw Checks.invalid(file + " is not a regular file, which each firing could read again");
            }
            return Files.newInputStream(
                    LiveFiles.requireOther(board.boardLocation().stateDirectory(), file));
        } catch (IOException failure) {
            throw new InvalidInputException(
                    "invalid_input", "cannot read " + file + ": " + FileErrors.reason(failure), null, failure);
        }
    }
}
