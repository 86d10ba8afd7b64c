package io.kanban.internal.store.postgres;

import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * One write's locks on lanes, resources and the graph. It waits for them only in the order of their names, since the
 * server takes a second to break a deadlock. Two names with one hash share a lock, which costs only a wait.
 */
final class NamedLocks {
    private static final String WAIT = "SELECT pg_advisory_xact_lock('board'::regclass::oid::int, ?)";
    private static final String TRY = "SELECT 1 WHERE pg_try_advisory_xact_lock('board'::regclass::oid::int, ?)";

    private final NavigableSet<String> wanted = new TreeSet<>();
    private boolean holding;

    /** For the next try, which takes at once all the locks that this one came to need. */
    void startOver() {
        holding = false;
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
