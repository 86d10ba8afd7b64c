package io.kanban.internal.engine;

import io.kanban.ClaimRef;
import io.kanban.OutcomeUnknownException;
import io.kanban.Progress;
import io.kanban.StepBody;
import io.kanban.Task;
import io.kanban.TryLaterException;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.flow.ClaimedTask;
import io.kanban.internal.engine.flow.FlowReader;
import io.kanban.internal.engine.flow.Steps;
import io.kanban.internal.engine.flow.SubtaskTree;
import io.kanban.internal.engine.flow.Waits;
import io.kanban.internal.engine.query.TaskLister;
import io.kanban.internal.engine.tasks.SubtaskCreator;
import io.kanban.internal.model.IdSet;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Checks arguments, and runs each use case of {@link FlowBackend} in its transaction. */
final class FlowFacet implements FlowBackend {
    private static final int TRIES_TO_STORE_A_STEP = 3;

    private final Engine engine;

    FlowFacet(Engine engine) {
        this.engine = engine;
    }

    @Override
    public Spawned spawnRows(ClaimRef claim, Iterable<ImportRow> rows) {
        return engine.write(write -> SubtaskCreator.spawnRows(write, claim, rows));
    }

    @Override
    public Stream<Task> subtasks(long taskId, long after) {
        return listAbove(after, engine.read(context -> FlowReader.subtasksOf(context, taskId)));
    }

    @Override
    public Stream<Task> parents(long taskId, long after) {
        return listAbove(after, engine.read(context -> SubtaskTree.parentsOf(context, taskId)));
    }

    private Stream<Task> listAbove(long after, List<Long> ids) {
        return TaskLister.byIds(engine, ids.stream().filter(id -> id > after).toList());
    }

    @Override
    public BegunStep beginStep(ClaimRef claim, String name) {
        Checks.name("the step's name", name);
        return engine.write(write -> Steps.begin(write, claim, name));
    }

    @Override
    public void finishStep(ClaimRef claim, String name, byte[] output, long size) {
        Checks.name("the step's name", name);
        for (int tries = 1; ; tries++) {
            try {
                engine.write(write -> {
                    Steps.finish(write, claim, name, output, size);
                    return true;
                });
                break;
            } catch (TryLaterException | OutcomeUnknownException failed) {
                // The work is done, and giving up would have it done again. Storing it twice is harmless.
                if (tries == TRIES_TO_STORE_A_STEP) {
                    throw failed;
                }
            }
        }
        Steps.requireWhole(name, size);
    }

    <E extends Exception> String step(ClaimRef claim, String name, StepBody<E> body) throws E {
        BegunStep step = beginStep(claim, name);
        Optional<String> stored = step.text();
        if (stored.isPresent()) {
            return stored.get();
        }
        // The work is done even if the body gave null, so that is stored too. This run gets what later ones will.
        byte[] output = Objects.requireNonNullElse(body.run(step.key()), "").getBytes(StandardCharsets.UTF_8);
        // An interrupt, as from a worker that closes, must not lose work that is done.
        boolean interrupted = Thread.interrupted();
        try {
            finishStep(claim, name, output, output.length);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return new String(output, StandardCharsets.UTF_8);
    }

    @Override
    public WaitAnswer ask(ClaimRef claim, Wait wait) {
        return engine.write(write -> Waits.ask(write, ClaimedTask.lock(write, claim, "waits"), wait));
    }

    WaitAnswer await(ClaimRef claim, Wait wait) {
        return engine.write(write -> {
            ClaimedTask claimed = ClaimedTask.lock(write, claim, "waits");
            WaitAnswer answer = Waits.ask(write, claimed, wait);
            if (answer.isPending()) {
                Waits.suspend(write, claimed.task(), claimed.run());
            }
            return answer;
        });
    }

    @Override
    public Map<Long, Progress> progressOfRunning() {
        return engine.read(FlowReader::progressOfRunning);
    }

    @Override
    public UnaryOperator<List<Long>> parentsWithSubtasks() {
        IdSet spawners = engine.read(FlowReader::spawnersOfUnawaited);
        return parents -> parents.stream().anyMatch(spawners::contains)
                ? engine.read(context -> SubtaskTree.withCountedSubtasks(context, parents))
                : parents;
    }

    @Override
    public long countUnderWay() {
        return engine.read(FlowReader::countUnderWay);
    }
}
