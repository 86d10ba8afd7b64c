package io.kanban.mcp;

import io.kanban.NewTask;
import io.kanban.NotFoundException;
import io.kanban.Task;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.model.DeliveryNames;

/**
 * Keeps an agent that may not run commands from acting in the name of a hook or a schedule. Their tasks are known only by
 * lane, key and batch. A task with such a name could have its payload signed and posted, or given to the hook's command,
 * or could take the place of a delivery or a firing that is still to come.
 */
final class TriggerGuard {
    private final McpSession session;

    TriggerGuard(McpSession session) {
        this.session = session;
    }

    void checkCreate(NewTask task) {
        checkLane(task.lane());
        // A key is stored as BATCH/KEY, so either field can supply the part that counts.
        String prefix = task.batch().or(task::key).orElse("").split("/", 2)[0];
        if (DeliveryNames.isDeliveryKey(prefix)) {
            require("a key or batch that starts with " + DeliveryNames.PREFIX);
        }
        FiringName.scheduleOf(prefix)
                .filter(this::isSchedule)
                .ifPresent(schedule -> require("a key or batch of the schedule " + schedule));
    }

    /** A delivery to an ordinary lane may be claimed and moved like the lane's other tasks, but not rewritten. */
    void checkEdit(Task task) {
        checkLane(task.lane());
        if (DeliveryNames.isDeliveryKey(task.key().orElse(null))) {
            require("editing a hook's delivery");
        }
    }

    void checkLane(String lane) {
        if (DeliveryNames.isHookLane(lane)) {
            require("using a hook's own lane");
        }
    }

    private boolean isSchedule(String name) {
        try {
            session.board().schedules().get(name);
            return true;
        } catch (NotFoundException absent) {
            return false;
        }
    }

    private void require(String what) {
        Permit.COMMANDS.require(session.permits(), what);
    }
}
