package io.kanban.internal.engine.hooks;

import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.tasks.TaskCreator;
import io.kanban.internal.files.Sha256;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.hooks.HookRow;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Creates delivery tasks. */
final class DeliveryCreator {
    static final long FIRST_PAUSE_MILLIS = 5_000;

    /** The pauses double until they are an hour long, so these attempts take about a day. */
    private static final int ATTEMPTS = 34;

    private static final int ID_DIGITS = 32;

    private DeliveryCreator() {}

    /**
     * A payload's id follows from the board, the hook and the occasion. If a restore makes the hook see an event for a
     * second time, the receiver gets the same id again and can tell.
     *
     * @param notices by occasion, which is any text that tells one delivery of the hook from all others
     */
    static List<CreatedTask> create(WriteContext write, HookRow hook, Map<String, Notice> notices) {
        String board = write.transaction.dao(BoardDao.class).boardId().orElse("");
        LaneRow lane = write.lane(hook.deliveryLane());
        List<NewTask> tasks = new ArrayList<>();
        notices.forEach((occasion, notice) -> {
            byte[] identity = String.join("\n", board, hook.name(), occasion).getBytes(StandardCharsets.UTF_8);
            String id = "msg_" + Sha256.hex(identity).substring(0, ID_DIGITS);
            Definition task = new Definition();
            task.title = "Hook " + hook.name() + ": " + notice.text();
            task.key = DeliveryNames.keyPrefix(hook.name()) + id;
            task.lane = lane.name;
            task.payload = notice.payload(id);
            task.createdFrom = hook.directory();
            task.maxAttempts = lane.maxAttempts == null ? Integer.valueOf(ATTEMPTS) : null;
            task.backoffMillis = lane.backoffMillis == null ? Long.valueOf(FIRST_PAUSE_MILLIS) : null;
            tasks.add(task.toNewTask());
        });
        return TaskCreator.create(write, tasks);
    }
}
