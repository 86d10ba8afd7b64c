package io.kanban.internal.engine.flow;

import io.kanban.ClaimRef;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.OutcomeUnknownException;
import io.kanban.TryLaterException;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.internal.store.FlowStatements.FoundStep;
import io.kanban.internal.store.FlowStatements.OpenStep;
import io.kanban.internal.store.flow.StepDao;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Begins and stores steps. The work itself is done between the two writes, with no lock held. */
public final class Steps {
    private static final int TRIES_TO_STORE = 3;

    private Steps() {}

    public static FlowBackend.BegunStep begin(WriteContext write, ClaimRef claim, String name) {
        ClaimedTask claimed = ClaimedTask.lock(write, claim, "steps");
        long task = claimed.task().id;
        int run = claimed.run().number;
        StepDao steps = write.transaction.dao(StepDao.class);
        StepDao.StoredStep step = steps.find(task, name).orElse(null);
        if (step == null) {
            String key = key(keySource(write, task, claimed.task().createdAt), name);
            steps.begin(task, name, key, run, write.now);
            return new FlowBackend.BegunStep(key, null);
        }
        if (step.run() == run) {
            throw repeated(task, name);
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
            storeEnd(write, claimed, name, output, size);
        }
    }

    /** Checks the claim, and reads the step without marking it as reached. Empty on a board of format 1. */
    static Optional<FoundStep> find(ReadContext context, ClaimRef claim, String name) {
        long task = claim.taskId();
        if (context.openRun(claim).isEmpty()) {
            throw WriteContext.claimLost(context.task(task), context.now);
        } else if (context.transaction.format() < 2) {
            return Optional.empty();
        }
        StepDao steps = context.transaction.dao(StepDao.class);
        return Optional.of(steps.find(task, name)
                .map(step -> new FoundStep(
                        context.now,
                        step.key(),
                        step.size(),
                        step.finishedAt() == null ? null : steps.output(task, name)))
                .orElseGet(() -> new FoundStep(context.now, null, 0, null)));
    }

    /** Returns false, and changes nothing, if the step is done. */
    static boolean storeBeginning(WriteContext write, ClaimedTask claimed, OpenStep step) {
        StepDao steps = write.transaction.dao(StepDao.class);
        return steps.begin(claimed.task().id, step.name(), step.key(), claimed.run().number, step.startedAt()) > 0;
    }

    /** Stores a step as done, whether its beginning is stored or not. Returns false if it was done already. */
    static boolean storeWhole(WriteContext write, ClaimRef claim, OpenStep step, byte[] output) {
        ClaimedTask claimed = ClaimedTask.lock(write, claim, "steps");
        boolean open = storeBeginning(write, claimed, step);
        if (open) {
            storeEnd(write, claimed, step.name(), output, output.length);
        }
        return open;
    }

    private static void storeEnd(WriteContext write, ClaimedTask claimed, String name, byte[] output, long size) {
        long task = claimed.task().id;
        byte[] kept = size > Checks.MAX_TEXT_BYTES ? new byte[0] : output;
        write.transaction.dao(StepDao.class).finish(task, name, size, kept, write.now);
        write.event(task, claimed.run().id, "step", Map.of("name", name));
    }

    /** The work is done even if the body gave null, so that is stored too. This run gets what later ones will. */
    public static byte[] bytesOf(@Nullable String output) {
        return Objects.requireNonNullElse(output, "").getBytes(StandardCharsets.UTF_8);
    }

    /**
     * Makes the write that stores a step's end. The work is done, and giving up would have it done again. So an
     * interrupt, as from a worker that closes, waits, and a write that fails is repeated, which is harmless.
     */
    public static void keep(Runnable write) {
        boolean interrupted = Thread.interrupted();
        try {
            for (int tries = 1; ; tries++) {
                try {
                    write.run();
                    return;
                } catch (TryLaterException | OutcomeUnknownException failed) {
                    if (tries == TRIES_TO_STORE) {
                        throw failed;
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    static ConflictException repeated(long task, String name) {
        return new ConflictException(
                "step_repeated",
                "this run of task " + task + " has had a step named '" + name + "' already",
                "Give each step a name of its own, such as " + name + "-2.");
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

    /** What the keys of a round's steps have in common. */
    static String keySource(ReadContext context, long task, long createdAt) {
        StepDao.Round round = context.transaction.dao(StepDao.class).round(task);
        return round.boardId() + " " + task + " " + createdAt + " " + round.number();
    }

    /** It is worked out and not random, so that a board restored from an earlier backup gives the same key. */
    static String key(String source, String name) {
        return UUID.nameUUIDFromBytes((source + " " + name).getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
