package io.kanban;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What {@link BoardOpener#restore} did. */
public interface Restoration {
    /** When the backup was taken. Work that was finished after this can run again. */
    Instant takenAt();

    /** How many tasks the board now holds. */
    long tasks();

    /** The directory that keeps the replaced board; empty if there was none. */
    Optional<Path> replaced();

    /** The tasks that were running when the backup was taken, whose runs are now interrupted. */
    List<Long> interrupted();

    /** The lanes, all of which are now paused. */
    List<String> pausedLanes();

    /** The id that the next new task gets. */
    long nextTaskId();
}
