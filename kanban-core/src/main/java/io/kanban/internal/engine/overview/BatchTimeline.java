package io.kanban.internal.engine.overview;

import io.kanban.Report;
import io.kanban.internal.engine.summary.CriticalPath;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.spi.Overviews.Row;
import io.kanban.internal.spi.Overviews.Span;
import io.kanban.internal.store.overview.OutlineQueries.RunTimes;
import io.kanban.internal.store.overview.OutlineRow;
import io.kanban.internal.store.overview.SetCopy;
import io.kanban.internal.store.overview.TaskCopy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a batch, in the order of its tasks, each spawner followed by its subtasks. It goes through a copy of every
 * task at each load of the page, so it uses plain loops and arrays.
 */
final class BatchTimeline {
    private static final int MOST_SPANS = 20;
    private static final int MOST_ON_PATH = 50;
    private static final long UNENDED = Long.MAX_VALUE;

    record Result(List<Row> rows, int rowCount, Overviews.Path criticalPath) {}

    /** Tasks that make one row. {@code kind} is null for a single task. */
    private record Group(
            List<TaskCopy> tasks,
            @Nullable FoldKind kind,
            @Nullable TaskCopy spawner,
            String above,
            int depth) {}

    private final SetCopy batch;
    private final long now;
    private final List<TaskCopy> topLevel = new ArrayList<>();
    private final Map<Long, List<TaskCopy>> subtasks = new HashMap<>();
    private final Map<String, Integer> places = new HashMap<>();
    private final List<Report.PathEntry> longest;

    /** The ids on the critical path, sorted. */
    private final long[] critical;

    /** The copy must have read its tasks' work. */
    BatchTimeline(SetCopy batch, long now) {
        this.batch = batch;
        this.now = now;
        CriticalPath path = new CriticalPath();
        boolean linked = false;
        long spawner = 0;
        List<TaskCopy> siblings = topLevel;
        for (TaskCopy task : batch.tasks()) {
            OutlineRow row = task.row();
            if (row.spawner() != spawner) {
                spawner = row.spawner();
                siblings = batch.indexOf(spawner) < 0
                        ? topLevel
                        : subtasks.computeIfAbsent(spawner, first -> new ArrayList<>());
            }
            siblings.add(task);
            linked |= row.hasParents() || spawner != 0;
            if (!task.runs().isEmpty()) {
                path.add(row.id(), task.parents(), spawner, millis(task.runs()));
            }
        }
        longest = linked ? path.longest() : List.of();
        critical = longest.stream().mapToLong(Report.PathEntry::taskId).sorted().toArray();
    }

    /** Call it once. */
    Result page(int offset, int most) {
        List<Row> rows = new ArrayList<>();
        int count = 0;
        Deque<Group> toDo = new ArrayDeque<>(topGroups());
        while (!toDo.isEmpty()) {
            Group group = toDo.pop();
            // A place depends on those before it, so only the rows after the page can do without one.
            String place = rows.size() < most ? place(group) : "";
            if (count++ >= offset && rows.size() < most) {
                rows.add(row(group, place));
            }
            List<Group> below = group.kind() == null ? groupsBelow(group, place) : List.of();
            for (int i = below.size() - 1; i >= 0; i--) {
                toDo.push(below.get(i));
            }
        }
        List<Overviews.PathTask> first = longest.stream()
                .limit(MOST_ON_PATH)
                .map(entry -> new Overviews.PathTask(
                        HolderFinder.outline(
                                batch.tasks().get(batch.indexOf(entry.taskId())).row()),
                        entry.took()))
                .toList();
        Duration took = longest.stream().map(Report.PathEntry::took).reduce(Duration.ZERO, Duration::plus);
        return new Result(rows, count, new Overviews.Path(first, longest.size(), took));
    }

    private List<Group> topGroups() {
        List<Group> groups = new ArrayList<>();
        int from = 0;
        while (from < topLevel.size()) {
            String matrix = topLevel.get(from).matrix();
            int to = from + 1;
            while (matrix != null
                    && to < topLevel.size()
                    && matrix.equals(topLevel.get(to).matrix())) {
                to++;
            }
            addFolded(groups, new Group(topLevel.subList(from, to), FoldKind.CELLS, null, "", 0));
            from = to;
        }
        return groups;
    }

    private List<Group> groupsBelow(Group single, String place) {
        TaskCopy spawner = single.tasks().get(0);
        List<TaskCopy> all = subtasksOf(spawner);
        if (all.isEmpty()) {
            return List.of();
        }
        List<TaskCopy> earlier = new ArrayList<>();
        List<TaskCopy> current = new ArrayList<>(all.size());
        for (TaskCopy task : all) {
            (task.row().forgotten() ? earlier : current).add(task);
        }
        List<Group> groups = new ArrayList<>();
        addFolded(groups, new Group(earlier, FoldKind.EARLIER, spawner, place + "/", single.depth() + 1));
        addFolded(groups, new Group(current, FoldKind.SUBTASKS, spawner, place + "/", single.depth() + 1));
        return groups;
    }

    private List<TaskCopy> subtasksOf(TaskCopy task) {
        return task.row().mayHaveSubtasks() ? subtasks.getOrDefault(task.id(), List.of()) : List.of();
    }

    private static void addFolded(List<Group> groups, Group many) {
        if (many.tasks().size() > FoldKind.MOST_UNFOLDED) {
            groups.add(many);
            return;
        }
        for (TaskCopy task : many.tasks()) {
            groups.add(new Group(List.of(task), null, many.spawner(), many.above(), many.depth()));
        }
    }

    private Row row(Group group, String place) {
        TaskCopy first = group.tasks().get(0);
        FoldKind kind = group.kind();
        if (kind == null) {
            List<RunTimes> runs = first.runs();
            return new Row(
                    GraphNodes.single(first.row()),
                    place,
                    group.depth(),
                    isCritical(first),
                    Duration.ofMillis(millis(runs)),
                    spans(runs.subList(Math.max(0, runs.size() - MOST_SPANS), runs.size())));
        }
        List<TaskCopy> inside = new ArrayList<>(group.tasks());
        List<RunTimes> runs = new ArrayList<>();
        boolean onPath = false;
        for (int i = 0; i < inside.size(); i++) {
            TaskCopy task = inside.get(i);
            if (!task.runs().isEmpty()) {
                task.runs().forEach(runs::add);
                onPath = onPath || isCritical(task);
            }
            if (task.row().mayHaveSubtasks()) {
                inside.addAll(subtasksOf(task));
            }
        }
        runs.sort((one, other) -> Long.compare(one.start(), other.start()));
        List<RunTimes> busy = joined(runs, 0);
        String name =
                kind.nameFor(Objects.requireNonNullElse(group.spawner(), first).id());
        return new Row(
                new Overviews.Node(name, nameOf(group), null, SetCopy.counts(group.tasks(), true)),
                place,
                group.depth(),
                onPath,
                Duration.ofMillis(millis(busy)),
                spans(joined(busy, widestGapToClose(busy))));
    }

    private boolean isCritical(TaskCopy task) {
        return Arrays.binarySearch(critical, task.id()) >= 0;
    }

    /** A subtask's key holds its spawner's id, which differs from batch to batch, so its title is taken. */
    private static String nameOf(Group group) {
        OutlineRow first = group.tasks().get(0).row();
        FoldKind kind = group.kind();
        TaskCopy spawner = group.spawner();
        if (kind == null) {
            return first.spawner() == 0 ? Objects.requireNonNullElse(first.ownKey(), first.title()) : first.title();
        }
        return kind.titleFor(
                spawner == null
                        ? Objects.requireNonNull(first.matrix())
                        : spawner.row().title());
    }

    /** Tasks of one name are told apart by their order. */
    private String place(Group group) {
        // Subtasks can nest to any depth, so only the end of what is above them is kept.
        String place = group.above().substring(Math.max(0, group.above().length() - 400)) + nameOf(group);
        int count = places.merge(place, 1, Integer::sum);
        return count == 1 ? place : place + " (" + count + ")";
    }

    /** Joins the runs that overlap, or lie at most {@code gap} apart. They are given in the order of their starts. */
    private static List<RunTimes> joined(List<RunTimes> runs, long gap) {
        List<RunTimes> joined = new ArrayList<>();
        int next = 0;
        while (next < runs.size()) {
            long start = runs.get(next).start();
            long end = start;
            for (; next < runs.size() && runs.get(next).start() - gap <= end; next++) {
                Long ended = runs.get(next).end();
                end = Math.max(end, ended == null ? UNENDED : ended);
            }
            joined.add(new RunTimes(0, start, end == UNENDED ? null : end, null));
        }
        return joined;
    }

    private long widestGapToClose(List<RunTimes> apart) {
        return IntStream.range(1, apart.size())
                .mapToLong(i -> apart.get(i).start() - end(apart.get(i - 1)))
                .sorted()
                .limit(Math.max(0, apart.size() - MOST_SPANS))
                .max()
                .orElse(0);
    }

    private static List<Span> spans(List<RunTimes> runs) {
        return runs.stream()
                .map(run -> new Span(
                        Instant.ofEpochMilli(run.start()),
                        run.end() == null ? null : Instant.ofEpochMilli(run.end()),
                        run.outcome()))
                .toList();
    }

    private long millis(List<RunTimes> runs) {
        long sum = 0;
        for (int i = 0; i < runs.size(); i++) {
            sum += Math.max(0, end(runs.get(i)) - runs.get(i).start());
        }
        return sum;
    }

    private long end(RunTimes run) {
        Long end = run.end();
        return end == null ? now : end;
    }
}
