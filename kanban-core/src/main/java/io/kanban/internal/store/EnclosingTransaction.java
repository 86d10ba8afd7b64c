package io.kanban.internal.store;

import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.transaction.TransactionHandler;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/**
 * Tells Jdbi that a handle is always inside the store's transaction. Jdbi cannot see that, because the store begins it
 * in SQL; left to itself, it would wrap a batch in a transaction of its own and so commit half of ours.
 */
final class EnclosingTransaction implements TransactionHandler {
    @Override
    public boolean isInTransaction(Handle handle) {
        return true;
    }

    @Override
    public <R, X extends Exception> R inTransaction(Handle handle, HandleCallback<R, X> callback) throws X {
        return callback.withHandle(handle);
    }

    @Override
    public <R, X extends Exception> R inTransaction(
            Handle handle, TransactionIsolationLevel level, HandleCallback<R, X> callback) throws X {
        return callback.withHandle(handle);
    }

    @Override
    public void begin(Handle handle) {
        throw refusal();
    }

    @Override
    public void commit(Handle handle) {
        throw refusal();
    }

    @Override
    public void rollback(Handle handle) {
        throw refusal();
    }

    @Override
    public void savepoint(Handle handle, String name) {
        throw refusal();
    }

    @Override
    public void rollbackToSavepoint(Handle handle, String name) {
        throw refusal();
    }

    @Override
    public void releaseSavepoint(Handle handle, String name) {
        throw refusal();
    }

    private static UnsupportedOperationException refusal() {
        return new UnsupportedOperationException("only the store begins and ends transactions");
    }
}
