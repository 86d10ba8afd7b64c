package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.merge.WorktreeDao;
import io.kanban.internal.text.Checks;
import java.util.List;
import java.util.Optional;

/** Ties a task to the host on which earlier runs left its workspace, or the branch that it starts from. */
final class HostAffinity {
    private HostAffinity() {}

    /** The host that holds the task's workspace, or the branch that it starts from, if that is not this host. */
    static boolean belongsElsewhere(ReadContext context, TaskRow task) {
        if (!context.boardLocation().spansHosts()) {
            return false;
        }
        String host = task.workspaceHost;
        Optional<String> base = task.definition.baseTask();
        if (host == null && base.isPresent()) {
            List<TaskRow> found = context.tasks.read(List.of(Checks.id(base.get())));
            host = found.isEmpty() ? null : found.get(0).workspaceHost;
        }
        if (host == null
                && task.parentCount > 0
                && Definition.PARENTS_WORKTREE.equals(
                        EffectiveSettings.workspace(task.definition, context.lane(task.lane())))) {
            host = context.transaction
                    .dao(WorktreeDao.class)
                    .hostOfFirstParent(task.id)
                    .orElse(null);
        }
        return host != null && !host.equals(context.boardLocation().hostId());
    }
}
