package io.kanban;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a batch, or the whole board, went. It holds ids and counts, not tasks. The tasks are read a page at a time, so on
 * a busy board the figures are not all of one instant.
 */
public interface Report {
    /** The batch; empty for the whole board. */
    Optional<String> batch();

    /** How many tasks have each status. Every status is present. */
    Map<TaskStatus, Long> counts();

    /** From the first task's creation to the last one's end, or until now while any is unfinished. */
    Optional<Duration> elapsed();

    /** How many tasks are done after a failed attempt. */
    long recovered();

    /** How many elements {@link #failures()} has. */
    int failureCount();

    /**
     * The failed tasks, followed by any others that made a task be skipped, such as cancelled ones. The stream reads
     * each from the board as it goes, and needs no closing.
     */
    Stream<RootCause> failures();

    /** Like {@link #failures()}, but only the first {@code most}, which is quicker than limiting the stream. */
    Stream<RootCause> failures(int most);

    /** How many of the tasks are subtasks. */
    long subtasks();

    /** The ids of the tasks that are running or suspended. {@link Tasks#why} says how far each has come. */
    List<Long> underWay();

    /** The ids of the tasks that are blocked, in review or in triage. */
    List<Long> needsPerson();

    /**
     * The chain of dependent tasks whose runs took longest in sum, first to last. More workers would not have shortened
     * it. Empty if no task has a parent.
     */
    List<PathEntry> criticalPath();

    /** A task that ended badly, and not because of a parent. */
    interface RootCause {
        /** The task. */
        Task task();

        /** Its last run, if it had one. */
        Optional<Run> lastRun();

        /** The last 10 lines of that run's log. */
        Optional<String> logTail();

        /** How many tasks were skipped because of it, directly or not. */
        int skipped();
    }

    /** A task on the critical path. */
    interface PathEntry {
        /** The task's id. */
        long taskId();

        /** The time that its runs took together. */
        Duration took();
    }
}
