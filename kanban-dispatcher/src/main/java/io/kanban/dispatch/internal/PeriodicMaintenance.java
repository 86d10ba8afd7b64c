package io.kanban.dispatch.internal;

import io.kanban.Board;
import io.kanban.Diagnosis;
import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.text.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the board and backs it up now and then, on a thread of its own, so that neither holds up a pass. */
final class PeriodicMaintenance implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicMaintenance.class);

    /** Nothing runs until this long after the start, so a short-lived dispatcher does no maintenance. */
    private static final Duration LOOK_INTERVAL = Duration.ofMinutes(5);

    private static final Duration RETRY_INTERVAL = Duration.ofHours(1);

    /** After each step of a check, the thread sleeps this many times as long as the step took, to let writers in. */
    private static final int REST_FACTOR = 20;

    private final Board board;
    private final Duration checkInterval;
    private final Duration backupInterval;
    private final int backupsKept;
    private final @Nullable Path backupDirectory;
    private final PeriodicTasks timer = new PeriodicTasks("maintenance");
    private final ProblemLog checkProblems = new ProblemLog(LOG);
    private final ProblemLog backupProblems = new ProblemLog(LOG);
    private long nextBackupNanos = System.nanoTime();

    PeriodicMaintenance(Board board, Map<String, String> environment) {
        this.board = board;
        checkInterval = interval(environment, "KANBAN_CHECK_INTERVAL", Duration.ofHours(1));
        backupInterval = interval(environment, "KANBAN_BACKUP_INTERVAL", Duration.ofHours(6));
        String keep = environment.getOrDefault("KANBAN_BACKUP_KEEP", "4").strip();
        boolean valid = keep.matches("[1-9]\\d{0,5}");
        if (!valid) {
            LOG.warn("KANBAN_BACKUP_KEEP is '{}', not a positive number; 4 backups are kept", keep);
        }
        backupsKept = valid ? Integer.parseInt(keep) : 4;
        String directory = environment.getOrDefault("KANBAN_BACKUP_DIR", "");
        backupDirectory = directory.isBlank() ? null : Path.of(directory).toAbsolutePath();
    }

    void start() {
        if (!checkInterval.isZero()) {
            timer.every(shorter(checkInterval, LOOK_INTERVAL), checkInterval, "check the board", this::check);
        }
        if (!backupInterval.isZero()) {
            Duration look = shorter(backupInterval, LOOK_INTERVAL);
            timer.every(look, look, "back the board up", this::backUp);
        }
    }

    /** What makes the dispatcher unhealthy although its passes succeed. */
    Optional<String> problem() {
        return checkProblems.problem().or(backupProblems::problem);
    }

    @Override
    public void close() {
        timer.close();
    }

    private void check() throws InterruptedException {
        for (Supplier<Diagnosis> step : MaintenanceInternals.of(board).checkSteps()) {
            long start = System.nanoTime();
            List<Diagnosis.Finding> problems = step.get().problems();
            if (!problems.isEmpty()) {
                report(checkProblems, "the periodic check: " + problems.get(0).message() + "; run `kanban doctor`");
                return;
            }
            TimeUnit.NANOSECONDS.sleep((System.nanoTime() - start) * REST_FACTOR);
        }
        checkProblems.clear("the periodic check passes again");
    }

    private void backUp() {
        if (System.nanoTime() - nextBackupNanos < 0) {
            return;
        }
        try {
            MaintenanceInternals.of(board)
                    .rotateBackups(backupInterval, backupsKept, backupDirectory)
                    .ifPresent(backup -> {
                        LOG.info("backed up {} tasks to {}", backup.tasks(), backup.file());
                        if (!backup.missingAttachments().isEmpty()) {
                            LOG.warn(
                                    "the backup lacks {} attachments; run `kanban doctor`",
                                    backup.missingAttachments().size());
                        }
                    });
            backupProblems.clear("backups work again");
        } catch (KanbanException failed) {
            nextBackupNanos =
                    System.nanoTime() + shorter(backupInterval, RETRY_INTERVAL).toNanos();
            report(backupProblems, "the periodic backup failed: " + failed.getMessage());
        }
    }

    /**
     * Reports a problem unless the whole board is unusable. The loop reports that case, because it notices a repair at
     * once.
     */
    private void report(ProblemLog problems, String problem) {
        try {
            BoardInternals.of(board).now();
            problems.raise(problem);
        } catch (KanbanException unusable) {
            checkProblems.clear("the periodic check waits for the board");
            backupProblems.clear("the periodic backup waits for the board");
        }
    }

    private static Duration interval(Map<String, String> environment, String name, Duration usual) {
        String value = environment.getOrDefault(name, "");
        try {
            return value.isBlank() ? usual : Durations.parse(name, value);
        } catch (InvalidInputException bad) {
            LOG.warn("{}; it is {}", bad.getMessage(), Durations.format(usual));
            return usual;
        }
    }

    private static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
