package io.kanban.internal.store.merge;

import io.kanban.internal.model.WorktreeState;
import io.kanban.internal.store.FlatJson;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** What a board of any format knows about worktrees. */
public interface WorktreeDao {
    String EVENTS = " FROM events WHERE task_id = :taskId AND kind = '" + WorktreeState.EVENT + "'";

    @SqlQuery("SELECT data" + EVENTS + " ORDER BY id DESC LIMIT 1")
    Optional<String> latestData(long taskId);

    @SqlQuery("SELECT COUNT(*)" + EVENTS + " AND run_id = :runId")
    int eventsOfRun(long taskId, long runId);

    /** The tasks that have run, and that either follow this parent in a worktree or have this workspace. */
    @SqlQuery("SELECT id FROM tasks WHERE run_count > 0 AND workspace_host IS NOT NULL"
            + " AND status NOT IN ('cancelled', 'skipped')"
            + " AND (workspace = :workspace OR id IN (SELECT child_id FROM edges WHERE parent_id = :parent))")
    List<Long> startedDependants(long parent, String workspace);

    /** The host of the first of the task's parents that has recorded a worktree. */
    @SqlQuery("SELECT t.workspace_host FROM edges e JOIN tasks t ON t.id = e.parent_id WHERE e.child_id = :child"
            + " AND t.workspace_host IS NOT NULL AND EXISTS (SELECT 1 FROM events v WHERE v.task_id = t.id AND v.kind = '"
            + WorktreeState.EVENT + "') ORDER BY t.id LIMIT 1")
    Optional<String> hostOfFirstParent(long child);

    default Optional<WorktreeState> latest(long taskId) {
        return latestData(taskId).map(FlatJson::readObject).map(WorktreeState::of);
    }
}
