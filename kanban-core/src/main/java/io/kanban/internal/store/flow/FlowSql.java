package io.kanban.internal.store.flow;

import io.kanban.internal.model.FlowState;

/** Conditions on a task {@code t} that several statements share. They say in SQL what {@code ParentState} says. */
public final class FlowSql {
    private static final String UNSUCCESSFUL = "t.status IN ('failed', 'skipped', 'cancelled')";

    public static final String UNFINISHED = "(t.status <> 'done' AND NOT " + UNSUCCESSFUL + ")";

    /** The task is unfinished, or is done and has an unfinished subtask that it has not awaited. */
    public static final String OPEN =
            "(" + UNFINISHED + " OR (t.status = 'done' AND (t.flow & " + FlowState.SUBTASKS_OPEN + ") > 0))";

    /** The task did not succeed, or is done and a subtask that it has not awaited did not. */
    public static final String BROKEN =
            "(" + UNSUCCESSFUL + " OR (t.status = 'done' AND (t.flow & " + FlowState.SUBTASKS_BROKEN + ") > 0))";

    /** Joins each row {@code s} of {@code subtasks} with its task {@code t}. */
    public static final String SUBTASKS = " FROM subtasks s JOIN tasks t ON t.id = s.task_id";

    /** The counts of {@code flows}, worked out from {@link #SUBTASKS}. */
    public static final String COUNTS = "coalesce(sum(CASE WHEN " + OPEN + " THEN 1 ELSE 0 END), 0) AS open_subtasks,"
            + " coalesce(sum(CASE WHEN " + BROKEN + " THEN 1 ELSE 0 END), 0) AS broken_subtasks,"
            + " coalesce(sum(CASE WHEN " + OPEN + " THEN 1 - s.awaited ELSE 0 END), 0) AS open_unawaited,"
            + " coalesce(sum(CASE WHEN " + BROKEN + " THEN 1 - s.awaited ELSE 0 END), 0) AS broken_unawaited";

    /** Each row {@code f} of {@code flows} with its task {@code t}, and the counts {@code c} that its subtasks give. */
    public static final String RECOUNTED =
            " FROM flows f JOIN tasks t ON t.id = f.task_id LEFT JOIN (SELECT s.spawner_id, " + COUNTS + SUBTASKS
                    + " GROUP BY s.spawner_id) c ON c.spawner_id = f.task_id";

    public static final String COUNTS_DIFFER = "(f.open_subtasks <> coalesce(c.open_subtasks, 0)"
            + " OR f.broken_subtasks <> coalesce(c.broken_subtasks, 0) OR f.open_unawaited <> coalesce(c.open_unawaited, 0)"
            + " OR f.broken_unawaited <> coalesce(c.broken_unawaited, 0))";

    /** The bits of {@code tasks.flow} that follow from a row {@code f} of {@code flows}, and their values. */
    public static final int DERIVED_BITS = FlowState.USED | FlowState.SUBTASKS_OPEN | FlowState.SUBTASKS_BROKEN;

    public static final String DERIVED_VALUES = "(" + FlowState.USED + " + CASE WHEN f.open_unawaited > 0 THEN "
            + FlowState.SUBTASKS_OPEN + " ELSE 0 END + CASE WHEN f.broken_unawaited > 0 THEN "
            + FlowState.SUBTASKS_BROKEN + " ELSE 0 END)";

    private static final String PENDING_WAIT =
            "SELECT 1 FROM flow_waits w WHERE w.task_id = t.id AND w.run = t.run_count AND w.state = 'pending'";

    /** The task is suspended, but has no pending wait, or has one that is met. */
    public static final String MISSED_WAKE_UP =
            "(t.wake_at IS NOT NULL AND (NOT EXISTS (" + PENDING_WAIT + ") OR EXISTS (" + PENDING_WAIT
                    + " AND (EXISTS (SELECT 1 FROM flow_signals g WHERE g.task_id = t.id AND g.name = w.signal)"
                    + " OR (w.kind = 'subtasks' AND NOT EXISTS (SELECT 1 FROM flows o WHERE o.task_id = t.id AND o.open_subtasks > 0))))))";

    private FlowSql() {}

    /** {@link #OPEN}, for a board of any format. */
    public static String open(boolean hasFlows) {
        return hasFlows ? OPEN : UNFINISHED;
    }

    /** {@link #BROKEN}, for a board of any format. */
    public static String broken(boolean hasFlows) {
        return hasFlows ? BROKEN : UNSUCCESSFUL;
    }
}
