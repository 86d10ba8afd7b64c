package io.kanban.internal.spi;

import io.kanban.Backup;
import io.kanban.Board;
import io.kanban.Cleanup;
import io.kanban.Diagnosis;
import io.kanban.TaskQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The side of {@link Maintenance} that the dispatcher and the commands use. */
public interface MaintenanceInternals {
    static MaintenanceInternals of(Board board) {
        return BoardInternals.of(board).maintenanceInternals();
    }

    /** {@link Maintenance#fullGc} or its preview, with the variables that git gets. A warm command has its own. */
    Cleanup fullGc(Duration olderThan, @Nullable TaskQuery filter, boolean dryRun, Map<String, String> environment);

    /** The directories in which unfinished tasks would start, each with one such task. It reads the whole board. */
    Map<String, Long> startDirectories();

    /** Makes stored directories follow a project that was moved or copied. Call it with the dispatcher's lock held. */
    void followMove(Consumer<String> notices) throws IOException;

    /** The full check, cut into steps that each read one table or judge one invariant. Damage quarantines the board. */
    List<Supplier<Diagnosis>> checkSteps();

    /**
     * Takes a backup into the board's own folder, if the newest there is this old and the board has changed since.
     * Then it removes all but the newest {@code keep}, and never the last one that is known to be good.
     */
    default Optional<Backup> rotateBackups(Duration interval, int keep) {
        return rotateBackups(interval, keep, null);
    }

    /** The same, in a folder under {@code elsewhere} that is named by the board's id, if that is given. */
    Optional<Backup> rotateBackups(Duration interval, int keep, @Nullable Path elsewhere);
}
