package io.kanban.internal.engine.flow;

import io.kanban.ClaimRef;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.store.flow.StepDao;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;

/** Begins and stores steps. The work itself is done between the two writes, with no lock held. */
public final class Steps {
    private Steps() {}

    public static FlowBackend.BegunStep begin(WriteContext write, ClaimRef claim, String name) {
        ClaimedTask claimed = ClaimedTask.lock(write, claim, "steps");
        long task = claimed.task().id;
        int run = claimed.run().number;
        StepDao steps = write.transaction.dao(StepDao.class);
        StepDao.StoredStep step = steps.find(task, name).orElse(null);
        if (step == null) {
            String key = newKey(write, claimed.task(), name);
            steps.insert(task, name, key, run, write.now);
            return new FlowBackend.BegunStep(key, null);
        }
        if (step.run() == run) {
            throw new ConflictException(
                    "step_repeated",
                    "this run of task " + task + " has had a step named '" + name + "' already",
                    "Give each step a name of its own, such as " + name + "-2.");
        }
        requireWhole(name, step.size());
        steps.reach(task, name, run, write.now);
        return new FlowBackend.BegunStep(step.key(), step.finishedAt() == null ? null : steps.output(task, name));
    }

    /** Stores a step that this run has begun. Repeating it changes nothing. */
    public static void finish(WriteContext write, ClaimRef claim, String name, byte[] output, long size) {
        ClaimedTask claimed = ClaimedTask.lock(write, claim, "steps");
        long task = claimed.task().id;
        StepDao steps = write.transaction.dao(StepDao.class);
        StepDao.StoredStep step = steps.find(task, name)
                .filter(found -> found.run() == claimed.run().number)
                .orElseThrow(() -> new ConflictException(
                        "step_not_begun",
                        "this run of task " + task + " has not begun a step named '" + name + "'",
                        null));
        if (step.finishedAt() == null) {
            steps.finish(task, name, size, size > Checks.MAX_TEXT_BYTES ? new byte[0] : output, write.now);
            write.event(task, claimed.run().id, "step", Map.of("name", name));
        }
    }

    /** A step with too much output is stored without it, so that it neither runs again nor gives a part as the whole. */
    public static void requireWhole(String name, long size) {
        if (size > Checks.MAX_TEXT_BYTES) {
            throw new InvalidInputException(
                    "invalid_input",
                    "step '" + name + "' was done, but its output is " + size + " bytes; the limit is 1 MiB",
                    "Let it write to a file. Only `kanban retry --fresh` makes it run again.");
        }
    }

    /** It is worked out and not random, so that a board restored from an earlier backup gives the same key. */
    private static String newKey(WriteContext write, TaskRow task, String name) {
        String source = String.join(
                " ",
                write.transaction.dao(StepDao.class).boardId(),
                Long.toString(task.id),
                Long.toString(task.createdAt),
                Integer.toString(write.transaction.dao(FlowDao.class).round(task.id)),
                name);
        return UUID.nameUUIDFromBytes(source.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
