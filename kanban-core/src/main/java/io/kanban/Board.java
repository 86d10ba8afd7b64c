package io.kanban;

/** An open board. It is thread-safe: open one per process and share it. */
public interface Board extends AutoCloseable {
    /** Creating, reading and moving tasks. */
    Tasks tasks();

    /** Taking tasks and reporting on them. */
    Claims claims();

    /** Lanes and resources: limits, defaults and lane commands. */
    Lanes lanes();

    /** The history of every change. */
    Events events();

    /** Care of the store. */
    Maintenance maintenance();

    /** Counts and dispatcher health. Its cost does not grow with the number of tasks. */
    Stats stats();

    /** The board's absolute directory, or its URL without a password. */
    String location();

    /** This board, recording another actor in its events and comments. Closing the result does nothing. */
    Board actingAs(String actor);

    /**
     * How workers, dispatchers and {@link Kanban#copy} reach the board behind a proxy or a wrapper. The result is of no
     * use to other callers. A wrapper need pass this call on only if it also wraps {@link #events()}.
     */
    default Object internals() {
        return events();
    }

    /** Closes the board's connections. Calls that are waiting fail with the code {@code closed}. */
    @Override
    void close();
}
