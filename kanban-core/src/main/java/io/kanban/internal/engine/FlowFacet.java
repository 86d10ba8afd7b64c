package io.kanban.internal.engine;

import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.Progress;
import io.kanban.StepBody;
import io.kanban.Task;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.flow.ClaimedTask;
import io.kanban.internal.engine.flow.FlowReader;
import io.kanban.internal.engine.flow.HandlerSteps;
import io.kanban.internal.engine.flow.HandlerWaits;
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
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Checks arguments, and runs each use case of {@link FlowBackend} in its transaction. */
final class FlowFacet implements FlowBackend {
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
        Steps.keep(() -> engine.write(write -> {
            Steps.finish(write, claim, name, output, size);
            return true;
        }));
        Steps.requireWhole(name, size);
    }

    <E extends Exception> String step(ClaimRef claim, String name, StepBody<E> body) throws E {
        BegunStep step = beginStep(claim, name);
        Optional<String> stored = step.text();
        if (stored.isPresent()) {
            return stored.get();
        }
        byte[] output = Steps.bytesOf(body.run(step.key()));
        finishStep(claim, name, output, output.length);
        return new String(output, StandardCharsets.UTF_8);
    }

    @Override
    public WaitAnswer ask(ClaimRef claim, Wait wait) {
        return engine.write(write -> Waits.ask(write, ClaimedTask.lock(write, claim, "waits"), wait));
    }

    @Override
    public OfHandler ofHandler(Claim claim) {
        HandlerSteps steps = new HandlerSteps(engine, claim);
        HandlerWaits waits = new HandlerWaits(engine, claim);
        return new OfHandler() {
            @Override
            public <E extends Exception> String step(String name, StepBody<E> body) throws E {
                return steps.step(name, body);
            }

            @Override
            public WaitAnswer ask(Wait wait) {
                return waits.ask(wait);
            }
        };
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
        return parents -> !parents.isEmpty() && parents.stream().anyMatch(spawners::contains)
                ? engine.read(context -> SubtaskTree.withCountedSubtasks(context, parents))
                : parents;
    }

    @Override
    public long countUnderWay() {
        return engine.read(FlowReader::countUnderWay);
    }
}
