package io.kanban.internal.engine.flow;

import io.kanban.Claim;
import io.kanban.KanbanException;
import io.kanban.StepBody;
import io.kanban.Task;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.process.Threads;
import io.kanban.internal.store.FlowStatements;
import io.kanban.internal.store.FlowStatements.FoundStep;
import io.kanban.internal.store.FlowStatements.OpenStep;
import io.kanban.internal.store.flow.StepDao;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The steps of one run of a library worker's handler. Nobody else has that run's token, so the names that it has used are
 * kept here and not on the board. A step then costs one commit, and a replay none. That a step has begun is stored only
 * for people to see, so it is stored only if the step fails or takes a while.
 */
public final class HandlerSteps {
    private static final Executor AFTER_A_WHILE = CompletableFuture.delayedExecutor(
            200, TimeUnit.MILLISECONDS, Executors.newCachedThreadPool(Threads.named("steps")));

    /**
     * A step's work starts only if the claim holds. Storing the step before it has shown that, if it was no longer ago
     * than a new answer would be old on arrival.
     */
    private static final long CONFIRMED_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    private final Engine engine;
    private final Claim claim;
    private final FlowStatements statements;
    private final Set<String> usedNames = ConcurrentHashMap.newKeySet();

    /** The steps at work whose beginning is not stored. */
    private final Set<OpenStep> unseen = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean showingIsDue = new AtomicBoolean();
    private volatile @Nullable Round round;
    private volatile long claimConfirmedAt = System.nanoTime() - CONFIRMED_NANOS;

    /** What this run needs for its new steps, read before the first of them. */
    private record Round(String keySource, Set<String> earlierNames) {}

    public HandlerSteps(Engine engine, Claim claim) {
        this.engine = engine;
        this.claim = claim;
        statements = engine.store().flowStatements();
    }

    public <E extends Exception> String step(String name, StepBody<E> body) throws E {
        Checks.name("the step's name", name);
        if (!usedNames.add(name)) {
            throw Steps.repeated(claim.task().id(), name);
        }
        OpenStep step;
        try {
            FoundStep found = knownToBeNew(name)
                    .or(() -> statements.findStep(claim, name))
                    .orElseGet(() -> find(name));
            byte[] stored = found.output();
            if (stored != null) {
                Steps.requireWhole(name, found.size());
                return new String(stored, StandardCharsets.UTF_8);
            }
            step = new OpenStep(name, Objects.requireNonNullElseGet(found.key(), () -> newKey(name)), found.now());
        } catch (RuntimeException notBegun) {
            usedNames.remove(name);
            throw notBegun;
        }
        byte[] output = Steps.bytesOf(work(step, body));
        Steps.keep(() -> store(step, output));
        Steps.requireWhole(name, output.length);
        return new String(output, StandardCharsets.UTF_8);
    }

    private Optional<FoundStep> knownToBeNew(String name) {
        Round known = round;
        OptionalLong now = statements.now();
        return known != null
                        && now.isPresent()
                        && !known.earlierNames().contains(name)
                        && System.nanoTime() - claimConfirmedAt < CONFIRMED_NANOS
                ? Optional.of(new FoundStep(now.getAsLong(), null, 0, null))
                : Optional.empty();
    }

    /** A board of format 1 is upgraded now, since afterwards a refusal would lose work that is done. */
    private FoundStep find(String name) {
        return engine.read(context -> Steps.find(context, claim.ref(), name)).orElseGet(() -> {
            engine.write(write -> ClaimedTask.lock(write, claim.ref(), "steps"));
            return find(name);
        });
    }

    private String newKey(String name) {
        Round known = round;
        if (known == null) {
            Task task = claim.task();
            known = engine.read(context -> new Round(
                    Steps.keySource(context, task.id(), task.createdAt().toEpochMilli()),
                    context.transaction.dao(StepDao.class).names(task.id())));
            round = known;
        }
        return Steps.key(known.keySource(), name);
    }

    private <E extends Exception> @Nullable String work(OpenStep step, StepBody<E> body) throws E {
        unseen.add(step);
        // One timer serves all the steps that begin while it runs, so that quick steps wake no thread.
        if (showingIsDue.compareAndSet(false, true)) {
            AFTER_A_WHILE.execute(() -> {
                showingIsDue.set(false);
                unseen.stream().toList().stream().filter(unseen::remove).forEach(this::showAsBegun);
            });
        }
        boolean done = false;
        try {
            String output = body.run(step.key());
            done = true;
            return output;
        } finally {
            unseen.remove(step);
            if (!done) {
                showAsBegun(step);
            }
        }
    }

    private void showAsBegun(OpenStep step) {
        try {
            engine.write(write -> Steps.storeBeginning(write, ClaimedTask.lock(write, claim.ref(), "steps"), step));
        } catch (KanbanException refused) {
            LoggerFactory.getLogger(HandlerSteps.class).debug("a step is not shown as begun", refused);
        }
    }

    private void store(OpenStep step, byte[] output) {
        if (output.length <= Checks.MAX_TEXT_BYTES && statements.storeStep(claim, step, output, engine.actor())) {
            claimConfirmedAt = System.nanoTime();
        } else {
            engine.write(write -> Steps.storeWhole(write, claim.ref(), step, output));
        }
    }
}
