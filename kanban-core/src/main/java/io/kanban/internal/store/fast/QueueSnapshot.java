package io.kanban.internal.store.fast;

import io.kanban.internal.store.EventBuffer;
import io.kanban.internal.store.Transaction;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** All that a claim must know before it picks, read in one statement. */
public final class QueueSnapshot {
    /** With more lanes than this, a claim reads the queue that they share, and not each lane's own. */
    private static final int FEW_LANES = 8;

    private static final String QUEUED_LANE = "SELECT lane FROM tasks WHERE status = 'ready' AND held_in IS NULL";

    private static final String ON_FORMAT_ONE =
            "SELECT 0, lane FROM counters WHERE status = 'ready' GROUP BY lane HAVING sum(tasks) > 0" + facts(1);

    /** It jumps from lane to lane in the index of the queues, and stops once it knows that they are many. */
    private static final String QUERY = "WITH RECURSIVE queued (name, number) AS (SELECT (" + QUEUED_LANE
            + " ORDER BY lane LIMIT 1), 1 UNION ALL SELECT (" + QUEUED_LANE
            + " AND lane > queued.name ORDER BY lane LIMIT 1),"
            + " number + 1 FROM queued WHERE name IS NOT NULL AND number <= " + FEW_LANES + ")"
            + " SELECT 0, name FROM queued WHERE name IS NOT NULL" + facts(2)
            + fact(5, "workers WHERE check_at <= ?")
            + fact(6, "reopenings")
            + fact(7, "task_groups WHERE " + GroupTable.DUE)
            + fact(7, "task_groups WHERE " + GroupTable.AHEAD)
            + fact(8, "task_groups WHERE closed_by IS NULL AND dispatched >= 0")
            + fact(9, "task_groups WHERE closed_by > ''");

    private final EventBuffer eventBuffer;
    private final Set<String> readyLanes = new TreeSet<>();
    private final BitSet found = new BitSet();
    private final boolean hasSharedQueue;

    public QueueSnapshot(Transaction transaction, long now, String hostId) {
        eventBuffer = transaction.eventBuffer();
        hasSharedQueue = transaction.format() >= 2;
        Object[] values = hasSharedQueue
                ? new Object[] {now, now, hostId, hostId, now, now, now + GroupTable.CLOCK_STEP_MILLIS}
                : new Object[] {now, now, hostId, hostId};
        for (Map.Entry<Integer, String> fact : Sql.of(transaction)
                .list(
                        hasSharedQueue ? QUERY : ON_FORMAT_ONE,
                        row -> Map.entry(row.getInt(1), row.getString(2)),
                        values)) {
            found.set(fact.getKey());
            if (fact.getKey() == 0) {
                readyLanes.add(fact.getValue());
            }
        }
    }

    /**
     * The lanes that may have a task in their queues, counting what this transaction has readied since. If there {@link
     * #hasManyLanes are many}, these are only some of them.
     */
    public Set<String> readyLanes() {
        readyLanes.addAll(eventBuffer.lanesWithUncountedReady());
        return readyLanes;
    }

    public boolean hasManyLanes() {
        return hasSharedQueue && readyLanes().size() > FEW_LANES;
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

    public boolean anyLingering() {
        return found.get(4);
    }

    /** Whether a library worker is silent, and due to be checked on. */
    public boolean anyWorkerToCheck() {
        return found.get(5);
    }

    public boolean anyReopening() {
        return found.get(6);
    }

    public boolean anyGroupDue() {
        return found.get(7);
    }

    /** Whether a group is open, or will be once the claim has caught up. */
    public boolean mayHaveOpenGroups() {
        return found.get(8) || anyGroupDue() || (anyReopening() && anyClosedGroup());
    }

    public boolean anyClosedGroup() {
        return found.get(9);
    }

    private static String facts(int format) {
        HoldingRuns runs = HoldingRuns.of(format);
        return fact(1, "tasks WHERE status = 'todo' AND ready_at <= ?")
                + fact(2, "runs WHERE " + runs.lapsed)
                + fact(3, "runs WHERE " + runs.watched)
                + fact(4, "runs WHERE " + runs.lingering);
    }

    private static String fact(int number, String rows) {
        return " UNION ALL SELECT " + number + ", '' WHERE EXISTS (SELECT 1 FROM " + rows + ")";
    }
}
