package io.kanban.internal.engine.flow;

import io.kanban.Progress;
import io.kanban.TaskFlow;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.TaskView;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.IdSet;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.store.flow.StepDao;
import io.kanban.internal.store.flow.SubtaskDao;
import io.kanban.internal.store.flow.WaitDao;
import io.kanban.internal.store.overview.TaskSet;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads what a task has stored, for people to see. */
public final class FlowReader {
    private FlowReader() {}

    public static TaskFlow flowOf(ReadContext context, long id) {
        if (!isUsed(context, id)) {
            return new FlowView(Map.of(), List.of(), List.of(), List.of(), Optional.empty());
        }
        Transaction transaction = context.transaction;
        Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
        context.copyOf(TaskSet.subtasksOf(id))
                .ifPresentOrElse(
                        copy -> counts.putAll(copy.tally().counts()),
                        () -> transaction
                                .dao(SubtaskDao.class)
                                .countByStatus(id, context.now)
                                .forEach((status, count) -> counts.put(TaskStatus.parse(status), count)));
        WaitDao waits = transaction.dao(WaitDao.class);
        return new FlowView(
                Collections.unmodifiableMap(counts),
                transaction.dao(StepDao.class).ofTask(id).stream()
                        .map(FlowReader::view)
                        .toList(),
                waits.ofTask(id).stream().map(FlowReader::view).toList(),
                waits.signals(id).stream()
                        .map(signal -> view(context.engine, id, signal))
                        .toList(),
                progressOf(context, id));
    }

    public static List<Long> subtasksOf(ReadContext context, long id) {
        return isUsed(context, id) ? context.transaction.dao(SubtaskDao.class).all(id) : List.of();
    }

    /** The subtasks of a task that is done whose failure skips its children. */
    public static List<Long> brokenSubtasksOf(ReadContext context, long id) {
        return isUsed(context, id)
                ? context.transaction.dao(SubtaskDao.class).brokenUnawaited(id, Integer.MAX_VALUE)
                : List.of();
    }

    public static Map<Long, Progress> progressOfRunning(ReadContext context) {
        Map<Long, Progress> byTask = new LinkedHashMap<>();
        if (context.transaction.format() >= 2) {
            context.transaction
                    .dao(FlowDao.class)
                    .progressOfRunning()
                    .forEach(row -> byTask.put(row.taskId(), view(row)));
        }
        return byTask;
    }

    public static IdSet spawnersOfUnawaited(ReadContext context) {
        IdSet spawners = new IdSet();
        if (context.transaction.format() >= 2) {
            context.transaction.dao(SubtaskDao.class).spawnersOfUnawaited().forEach(spawners::add);
        }
        return spawners;
    }

    public static long countUnderWay(ReadContext context) {
        return context.transaction.format() < 2
                ? 0
                : context.transaction.dao(FlowDao.class).countUnderWay();
    }

    static Optional<Progress> progressOf(ReadContext context, long id) {
        return context.transaction.dao(FlowDao.class).progress(id).map(FlowReader::view);
    }

    private static boolean isUsed(ReadContext context, long id) {
        return ReadContext.inOrder(List.of(id), context.tasks.readOutlines(List.of(id)))
                .get(0)
                .flow
                .has(FlowState.USED);
    }

    private static TaskFlow.Step view(StepDao.StoredStep step) {
        return new StepView(step.name(), Instant.ofEpochMilli(step.startedAt()), TaskView.instant(step.finishedAt()));
    }

    private static TaskFlow.StoredWait view(WaitDao.WaitRow wait) {
        return new WaitView(
                wait.number() == 0 ? Optional.of(wait.name()) : Optional.empty(),
                wait.kind(),
                Optional.ofNullable(wait.signal()),
                wait.state(),
                Instant.ofEpochMilli(wait.startedAt()),
                TaskView.instant(wait.endsAt() == FlowState.NEVER ? null : wait.endsAt()));
    }

    private static TaskFlow.Signal view(Engine engine, long id, WaitDao.SignalRow signal) {
        return new SignalView(engine, id, signal.name(), signal.sender(), Instant.ofEpochMilli(signal.sentAt()));
    }

    private static Progress view(FlowDao.StoredProgress row) {
        Long total = row.total();
        return new ProgressView(
                row.done(),
                total == null ? OptionalLong.empty() : OptionalLong.of(total),
                Optional.ofNullable(row.note()),
                Instant.ofEpochMilli(row.reportedAt()));
    }

    private record FlowView(
            Map<TaskStatus, Long> subtasks,
            List<TaskFlow.Step> steps,
            List<TaskFlow.StoredWait> waits,
            List<TaskFlow.Signal> signals,
            Optional<Progress> progress)
            implements TaskFlow {}

    private record StepView(String name, Instant startedAt, Optional<Instant> finishedAt) implements TaskFlow.Step {}

    private record WaitView(
            Optional<String> name,
            String kind,
            Optional<String> signal,
            String state,
            Instant startedAt,
            Optional<Instant> until)
            implements TaskFlow.StoredWait {}

    private record SignalView(Engine engine, long taskId, String name, String sender, Instant sentAt)
            implements TaskFlow.Signal {
        @Override
        public Optional<String> payload() {
            return engine.read(context -> context.transaction.dao(WaitDao.class).payload(taskId, name));
        }
    }

    private record ProgressView(long done, OptionalLong total, Optional<String> note, Instant at) implements Progress {
        /** Such as "3/10, resizing". */
        @Override
        public String toString() {
            return done
                    + (total.isPresent() ? "/" + total.getAsLong() : "")
                    + note.map(text -> ", " + text).orElse("");
        }
    }
}
