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

    private FlowSql() {}
}
