package io.kanban;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The board at a glance. */
public interface Stats {
    /** Tasks by status, archived ones left out. Every status is present. */
    Map<TaskStatus, Long> counts();

    /** The lanes that have settings or tasks. */
    List<Lane> lanes();

    /** How long the longest-waiting ready task has been ready. */
    Optional<Duration> oldestReadyAge();

    /** The dispatchers that have announced themselves and are not known to be gone. */
    List<DispatcherInfo> dispatchers();

    /** The library workers that are not known to be gone. A board of format 1 lists none. */
    default List<WorkerInfo> workers() {
        return List.of();
    }
}
