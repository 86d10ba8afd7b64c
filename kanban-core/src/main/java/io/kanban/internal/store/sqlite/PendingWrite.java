package io.kanban.internal.store.sqlite;

import io.kanban.KanbanException;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.MergeableWrite;
import io.kanban.internal.store.Transaction;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One caller's write while it waits in {@link GroupCommit}, and its outcome afterwards. Another caller's thread may be
 * the one that runs it.
 */
final class PendingWrite<T> {
    private final Function<Transaction, T> body;
    private final Deadline deadline;
    private final Thread caller = Thread.currentThread();
    private @Nullable T result;
    private @Nullable Throwable failure;
    private volatile boolean leads;
    private volatile boolean done;

    PendingWrite(Function<Transaction, T> body, Deadline deadline) {
        this.body = body;
        this.deadline = deadline;
    }

    Deadline deadline() {
        return deadline;
    }

    /** Runs the body, and throws only if its failure spoils the transaction. The outcome waits for {@link #finish}. */
    void runIn(Transaction transaction) {
        long writes = transaction.connection().writes();
        failure = null;
        try {
            result = transaction.run(body);
        } catch (KanbanException refusal) {
            if (transaction.connection().writes() != writes) {
                throw refusal;
            }
            failure = refusal;
        }
    }

    boolean mergesWith(PendingWrite<?> other) {
        return body instanceof MergeableWrite<?, ?> mergeable && mergeable.mergesWith(other.body);
    }

    /** Like {@link #runIn} for each write, of which all merge with the first. */
    static void runTogether(List<PendingWrite<?>> writes, Transaction transaction) {
        if (writes.size() > 1 && writes.get(0).body instanceof MergeableWrite<?, ?> merged) {
            long before = transaction.connection().writes();
            List<Function<Transaction, ?>> bodies = new ArrayList<>(writes.size());
            writes.forEach(write -> bodies.add(write.body));
            try {
                Iterator<?> results =
                        transaction.run(same -> merged.applyAll(same, bodies)).iterator();
                writes.forEach(write -> write.succeed(results.next()));
                return;
            } catch (KanbanException refusalOfOne) {
                if (transaction.connection().writes() != before) {
                    throw refusalOfOne;
                }
            }
        }
        writes.forEach(write -> write.runIn(transaction));
    }

    @SuppressWarnings("unchecked") // Bodies that merge have one type of result.
    private void succeed(Object value) {
        result = (T) value;
    }

    void fail(Throwable cause) {
        failure = cause;
    }

    void finish() {
        done = true;
        wake();
    }

    void lead() {
        leads = true;
        wake();
    }

    boolean isDone() {
        return done;
    }

    boolean leads() {
        return leads;
    }

    @SuppressWarnings("NullAway") // The result is null only if the body returned null.
    T outcome() {
        if (failure instanceof RuntimeException exception) {
            throw exception;
        } else if (failure instanceof Error error) {
            throw error;
        }
        return result;
    }

    private void wake() {
        if (!caller.equals(Thread.currentThread())) {
            LockSupport.unpark(caller);
        }
    }
}
