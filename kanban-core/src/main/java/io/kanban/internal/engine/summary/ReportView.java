package io.kanban.internal.engine.summary;

import io.kanban.Report;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.flow.FlowReader;
import io.kanban.internal.spi.Batches;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a report by reading every task once. It keeps ids, and reads the details of a failure when asked for them. */
public final class ReportView implements Report {
    private static final int TAIL_LINES = 10;
    private static final int TAIL_BYTES = 4_096;

    private record Cause(Task task, Optional<Run> lastRun, Optional<String> logTail, int skipped)
            implements RootCause {}

    private final Engine engine;
    private final Tasks tasks;
    private final @Nullable String batch;
    private final Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
    private final Set<Long> failures = new LinkedHashSet<>();
    private final List<Long> needsPerson = new ArrayList<>();
    private final List<Long> underWay = new ArrayList<>();
    private final SkipCounts skips = new SkipCounts();
    private final Set<Long> skipped = new HashSet<>();
    private final List<PathEntry> criticalPath;
    private @Nullable Instant first;
    private @Nullable Instant last;
    private boolean linked;
    private long recovered;
    private long subtasks;

    /** The report on a batch, archived tasks included; or, with null, on every task that is not archived. */
    public ReportView(Engine engine, Tasks tasks, @Nullable String batch, Supplier<Instant> clock) {
        this.engine = engine;
        this.tasks = tasks;
        this.batch = batch;
        TaskQuery query =
                TaskQuery.builder().batch(batch).includeArchived(batch != null).build();
        if (batch != null) {
            Batches.require(tasks, batch);
        }
        tasks.list(query).forEachOrdered(this::add);
        Instant now = clock.get();
        if (counts.keySet().stream().anyMatch(status -> !status.isFinal())) {
            last = now;
        }
        for (TaskStatus status : TaskStatus.values()) {
            counts.putIfAbsent(status, 0L);
        }
        addOtherCausesOfSkips();
        criticalPath = linked ? CriticalPath.among(tasks, query, now) : List.of();
    }

    @Override
    public Optional<String> batch() {
        return Optional.ofNullable(batch);
    }

    @Override
    public Map<TaskStatus, Long> counts() {
        return Collections.unmodifiableMap(counts);
    }

    @Override
    public Optional<Duration> elapsed() {
        return first == null || last == null || last.isBefore(first)
                ? Optional.empty()
                : Optional.of(Duration.between(first, last));
    }

    @Override
    public long recovered() {
        return recovered;
    }

    @Override
    public int failureCount() {
        return failures.size();
    }

    @Override
    public Stream<RootCause> failures() {
        return failures(failures.size());
    }

    /** Synchronized, because counting marks the nodes of {@link #skips} as it walks. */
    @Override
    public synchronized Stream<RootCause> failures(int most) {
        Checks.atLeast("the number of failures", most, 0);
        List<Long> ids = failures.stream().limit(most).toList();
        Map<Long, Integer> below = skips.below(ids);
        return ids.stream().map(id -> cause(id, below.getOrDefault(id, 0)));
    }

    @Override
    public long subtasks() {
        return subtasks;
    }

    @Override
    public List<Long> underWay() {
        return Collections.unmodifiableList(underWay);
    }

    @Override
    public List<Long> needsPerson() {
        return Collections.unmodifiableList(needsPerson);
    }

    @Override
    public List<PathEntry> criticalPath() {
        return criticalPath;
    }

    private RootCause cause(long id, int skippedBelow) {
        Optional<Run> lastRun = tasks.runs(id).stream().reduce((earlier, later) -> later);
        return new Cause(
                tasks.get(id),
                lastRun,
                lastRun.flatMap(run -> tasks.log(run).tail(TAIL_LINES, TAIL_BYTES)),
                skippedBelow);
    }

    /** A skip may also come from a cancelled task, from one that the report does not cover, or from a parent's subtask. */
    private void addOtherCausesOfSkips() {
        Set<Long> seen = new HashSet<>(skips.parents());
        for (Deque<Long> suspects = new ArrayDeque<>(new TreeSet<>(seen)); !suspects.isEmpty(); ) {
            long id = suspects.remove();
            if (skipped.contains(id) || failures.contains(id)) {
                continue;
            }
            TaskStatus status = tasks.get(id).status();
            if (status == TaskStatus.DONE) {
                for (long subtask : engine.read(context -> FlowReader.brokenSubtasksOf(context, id))) {
                    skips.linkToSpawner(subtask, id);
                    if (seen.add(subtask)) {
                        suspects.add(subtask);
                    }
                }
            } else if (status.isFinal()) {
                failures.add(id);
            }
        }
    }

    private void add(Task task) {
        counts.merge(task.status(), 1L, Long::sum);
        linked |= !task.after().isEmpty()
                || !task.afterAny().isEmpty()
                || task.spawner().isPresent();
        subtasks += task.spawner().isPresent() ? 1 : 0;
        if (task.suspended() || task.status() == TaskStatus.RUNNING) {
            underWay.add(task.id());
        }
        if (first == null || task.createdAt().isBefore(first)) {
            first = task.createdAt();
        }
        task.finishedAt().filter(end -> last == null || end.isAfter(last)).ifPresent(end -> last = end);
        switch (task.status()) {
            case FAILED -> failures.add(task.id());
            case BLOCKED, REVIEW, TRIAGE -> needsPerson.add(task.id());
            case DONE -> recovered += task.attempts() > 0 ? 1 : 0;
            case SKIPPED -> {
                skipped.add(task.id());
                task.after().forEach(parent -> skips.link(parent, task.id()));
            }
            default -> {}
        }
    }
}
