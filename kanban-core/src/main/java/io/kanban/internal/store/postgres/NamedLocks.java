package io.kanban.internal.store.postgres;

import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The advisory locks that one write takes on lanes, resources and the dependency graph. It waits for locks only in name
 * order, because the server takes a second to break a deadlock. If it needs a busy lock out of order, the write starts
 * again. Two names with the same hash share a lock, which causes only extra waiting.
 */
final class NamedLocks {
    private static final String WAIT = "SELECT pg_advisory_xact_lock('board'::regclass::oid::int, ?)";
    private static final String TRY = "SELECT 1 WHERE pg_try_advisory_xact_lock('board'::regclass::oid::int, ?)";

    private final NavigableSet<String> wanted = new TreeSet<>();
    private boolean holding;

    /** Prepares for a retry, which will take all the locks needed so far in one go, in order. */
    void startOver() {
        holding = false;
    }

    /** Returns whether the write holds the lock. A retry still waits for the locks that it has needed before. */
    boolean tryTake(StatementPipeline sql, String name) {
        if (!holding && !wanted.isEmpty()) {
            take(sql, wanted.first());
        }
        if (wanted.contains(name) || sql.number(TRY, name.hashCode()) != 0) {
            wanted.add(name);
            holding = true;
            return true;
        }
        return false;
    }

    void take(StatementPipeline sql, String name) {
        boolean isNew = wanted.add(name);
        if (!holding) {
            holding = true;
            wanted.forEach(each -> sql.later(WAIT, each.hashCode()));
        } else if (isNew && name.equals(wanted.last())) {
            sql.later(WAIT, name.hashCode());
        } else if (isNew && sql.number(TRY, name.hashCode()) == 0) {
            throw new BodyRestart();
        }
    }
}
