package io.kanban.internal.store.fast;

import io.kanban.internal.store.EventBuffer;
import io.kanban.internal.store.Transaction;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** All that a claim must know before it picks, read in one statement. */
public final class QueueSnapshot {
    private static final String QUERY =
            "SELECT 0, lane FROM counters WHERE status = 'ready' GROUP BY lane HAVING sum(tasks) > 0"
                    + " UNION ALL SELECT 1, '' WHERE EXISTS (SELECT 1 FROM tasks WHERE status = 'todo' AND ready_at <= ?)"
                    + " UNION ALL SELECT 2, '' WHERE EXISTS (SELECT 1 FROM runs WHERE " + RunTable.LAPSED + ")"
                    + " UNION ALL SELECT 3, '' WHERE EXISTS (SELECT 1 FROM runs WHERE " + RunTable.WATCHED + ")"
                    + " UNION ALL SELECT 4, '' WHERE EXISTS (SELECT 1 FROM runs WHERE " + RunTable.LINGERING + ")";

    /** Format 1 has no list of workers. */
    private static final String WITH_WORKERS =
            QUERY + " UNION ALL SELECT 5, '' WHERE EXISTS (SELECT 1 FROM workers WHERE check_at <= ?)";

    private final EventBuffer eventBuffer;
    private final Set<String> readyLanes = new TreeSet<>();
    private final BitSet found = new BitSet();

    public QueueSnapshot(Transaction transaction, long now, String hostId) {
        eventBuffer = transaction.eventBuffer();
        boolean listsWorkers = transaction.format() >= 2;
        Object[] values =
                listsWorkers ? new Object[] {now, now, hostId, hostId, now} : new Object[] {now, now, hostId, hostId};
        for (Map.Entry<Integer, String> fact : Sql.of(transaction)
                .list(listsWorkers ? WITH_WORKERS : QUERY, row -> Map.entry(row.getInt(1), row.getString(2)), values)) {
            found.set(fact.getKey());
            if (fact.getKey() == 0) {
                readyLanes.add(fact.getValue());
            }
        }
    }

    /** The lanes that may have a ready task, counting what this transaction has readied since. */
    public Set<String> readyLanes() {
        readyLanes.addAll(eventBuffer.lanesWithUncountedReady());
        return readyLanes;
    }

    public boolean anyDue() {
        return found.get(1);
    }

    public boolean anyLapsed() {
        return found.get(2);
    }

    public boolean anyWatched() {
        return found.get(3);
    }

    /** Whether a library worker is silent, and due to be checked on. */
    public boolean anyWorkerToCheck() {
        return found.get(5);
    }

    public boolean anyLingering() {
        return found.get(4);
    }
}
