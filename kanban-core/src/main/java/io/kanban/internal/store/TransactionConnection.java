package io.kanban.internal.store;

/** What a {@link Transaction} needs of the connection that it runs on. Each back end provides one. */
public interface TransactionConnection {
    /** The Jdbi handle on this connection. It is opened on first use, since most transactions need none. */
    Daos daos();

    /** How many statements that may have changed something were started on this connection. */
    long writes();
}
