package io.kanban.internal.engine.query;

import io.kanban.internal.engine.admission.Reason;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.hooks.HookDao;
import io.kanban.internal.store.hooks.HookRow;
import java.util.Optional;

/** Says why nobody has taken a task that could start, if it is in a hook's own lane. */
final class DeliveryReasons {
    private DeliveryReasons() {}

    static Reason unclaimed(ReadContext context, TaskRow task) {
        String name = DeliveryNames.hookOfLane(task.lane());
        Optional<HookRow> hook = context.transaction.format() < HookRow.FORMAT
                ? Optional.empty()
                : context.transaction.dao(HookDao.class).find(name);
        if (hook.isEmpty()) {
            return Reason.of("no_hook", "is ready, but its lane is kept for a hook " + name + ", and there is none");
        }
        if (hook.get().paused()) {
            String cause = hook.get().pauseReason();
            return Reason.of(
                    "hook_paused", "is ready, but hook " + name + " is paused" + (cause == null ? "" : ": " + cause));
        }
        if (hook.get().url() != null) {
            return Reason.of(
                    "awaiting_claim",
                    "is ready, and waits for a dispatcher or a library worker to post it for hook " + name);
        }
        if (!context.hasCommand(task)) {
            return Reason.of("no_command", "is ready, but hook " + name + " has lost its command: set it again");
        }
        return StatsReader.dispatchers(context).isEmpty()
                ? Reason.of("no_dispatcher", "is ready, but no dispatcher takes it: start `kanban dispatch`")
                : Reason.of("awaiting_dispatcher", "is ready, and waits for one of the slots of hook " + name);
    }
}
