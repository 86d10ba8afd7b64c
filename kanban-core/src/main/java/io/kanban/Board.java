package io.kanban;

import io.kanban.internal.spi.BoardInternals;

/** An open board. It is thread-safe: open one per process and share it. */
public interface Board extends AutoCloseable {
    /** Creating, reading and moving tasks. */
    Tasks tasks();

    /** Taking tasks and reporting on them. */
    Claims claims();

    /** Lanes and resources: limits, defaults and lane commands. */
    Lanes lanes();

    /** Tasks' diffs, verdicts on them, and the merge queue. */
    default Reviews reviews() {
        return BoardInternals.of(this).reviewBackend();
    }

    /** Tasks that are created by the clock. */
    default Schedules schedules() {
        return BoardInternals.of(this).schedules();
    }

    /** Hooks, which tell a URL, a command or a lane what happens on the board. */
    default Hooks hooks() {
        return BoardInternals.of(this).hooks();
    }

    /** The history of every change. */
    Events events();

    /** Search, health checks, backups and the removal of old tasks. */
    Maintenance maintenance();

    /** Counts and dispatcher health. Its cost does not grow with the number of tasks. */
    Stats stats();

    /** The board's absolute directory, or its URL without a password. */
    String location();

    /** A view of this board that records a different actor in events and comments. Closing the view does nothing. */
    Board actingAs(String actor);

    /**
     * A view of this board for one change that must apply to the task as you read it, such as a verdict or an answer:
     * {@code board.ifVersion(task.id(), task.version()).tasks().approve(task.id())}. If the task is at another {@link
     * Task#version}, a change to tasks through the view does nothing, and throws {@link ConflictException} with the code
     * {@code stale_version}. Closing the view does nothing.
     */
    default Board ifVersion(long id, long version) {
        return BoardInternals.of(this).ifVersion(id, version);
    }

    /**
     * For kanban's own use: it lets workers, dispatchers and {@link Kanban#copy} reach the real board behind a proxy or
     * a wrapper. A wrapper needs to forward this call only if it also wraps {@link #events()}.
     */
    default Object internals() {
        return events();
    }

    /** Closes the board's connections. Calls that are waiting fail with the code {@code closed}. */
    @Override
    void close();
}
