package io.kanban.internal.engine.overview;

import io.kanban.Report;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.summary.CriticalPath;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.spi.Overviews.Row;
import io.kanban.internal.spi.Overviews.Span;
import io.kanban.internal.store.overview.OutlineQueries;
import io.kanban.internal.store.overview.OutlineQueries.Dependency;
import io.kanban.internal.store.overview.OutlineQueries.RunTimes;
import io.kanban.internal.store.overview.OutlineRow;
import io.kanban.internal.store.overview.TaskSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a batch, in the order of its tasks, each spawner followed by its subtasks. It reads every task once. */
final class BatchTimeline {
    private static final int PAGE = 5_000;
    private static final int MOST_SPANS = 20;
    private static final int MOST_ON_PATH = 50;

    record Result(List<Row> rows, Overviews.Path criticalPath, int tasks) {}

    /** A task, with its runs and its subtasks. */
    private record Item(OutlineRow task, List<RunTimes> runs, List<Item> subtasks) {}

    /** Items that make one row. {@code kind} is null for a single task. */
    private record Group(
            List<Item> items,
            @Nullable FoldKind kind,
            @Nullable Item spawner,
            String above,
            int depth) {}

    private final long now;
    private final Map<Long, Item> items = new LinkedHashMap<>();
    private final List<Item> topLevel = new ArrayList<>();
    private final CriticalPath path = new CriticalPath();
    private final Map<String, Integer> places = new HashMap<>();
    private boolean linked;

    private BatchTimeline(long now) {
        this.now = now;
    }

    static Result read(OutlineQueries queries, String batch, long now) {
        BatchTimeline timeline = new BatchTimeline(now);
        List<OutlineRow> page = queries.page(TaskSet.batch(batch), Set.of(), 0, PAGE);
        while (!page.isEmpty()) {
            long first = page.get(0).id();
            long last = page.get(page.size() - 1).id();
            timeline.add(page, queries.runs(batch, first, last), queries.dependencies(batch, first, last));
            page = page.size() < PAGE ? List.of() : queries.page(TaskSet.batch(batch), Set.of(), last, PAGE);
        }
        return timeline.result();
    }

    private void add(List<OutlineRow> tasks, List<RunTimes> allRuns, List<Dependency> dependencies) {
        Map<Long, List<RunTimes>> runs = allRuns.stream().collect(Collectors.groupingBy(RunTimes::task));
        Map<Long, List<Dependency>> parents = dependencies.stream().collect(Collectors.groupingBy(Dependency::child));
        for (OutlineRow task : tasks) {
            Item item = new Item(task, runs.getOrDefault(task.id(), List.of()), new ArrayList<>(0));
            Item spawner = items.get(task.spawner());
            (spawner == null ? topLevel : spawner.subtasks()).add(item);
            items.put(task.id(), item);
            linked |= task.hasParents() || task.spawner() != 0;
            if (!item.runs().isEmpty()) {
                path.add(
                        task.id(),
                        parents.getOrDefault(task.id(), List.of()).stream().mapToLong(Dependency::parent),
                        task.spawner(),
                        millis(item.runs()));
            }
        }
    }

    private Result result() {
        List<Report.PathEntry> longest = linked ? path.longest() : List.of();
        Set<Long> critical = longest.stream().map(Report.PathEntry::taskId).collect(Collectors.toSet());
        List<Row> rows = new ArrayList<>();
        Deque<Group> toDo = new ArrayDeque<>(topGroups());
        while (!toDo.isEmpty()) {
            Group group = toDo.pop();
            Row row = row(group, critical);
            rows.add(row);
            List<Group> below = group.kind() == null ? groupsBelow(group.items().get(0), row) : List.of();
            for (int i = below.size() - 1; i >= 0; i--) {
                toDo.push(below.get(i));
            }
        }
        List<Overviews.PathTask> first = longest.stream()
                .limit(MOST_ON_PATH)
                .map(entry -> new Overviews.PathTask(
                        HolderFinder.outline(Objects.requireNonNull(items.get(entry.taskId()))
                                .task()),
                        entry.took()))
                .toList();
        Duration took = longest.stream().map(Report.PathEntry::took).reduce(Duration.ZERO, Duration::plus);
        return new Result(rows, new Overviews.Path(first, longest.size(), took), items.size());
    }

    private List<Group> topGroups() {
        List<Group> groups = new ArrayList<>();
        int from = 0;
        while (from < topLevel.size()) {
            String matrix = topLevel.get(from).task().matrix();
            int to = from + 1;
            while (matrix != null
                    && to < topLevel.size()
                    && matrix.equals(topLevel.get(to).task().matrix())) {
                to++;
            }
            groups.addAll(folded(new Group(topLevel.subList(from, to), FoldKind.CELLS, null, "", 0)));
            from = to;
        }
        return groups;
    }

    private static List<Group> groupsBelow(Item spawner, Row row) {
        List<Group> groups = new ArrayList<>(0);
        for (FoldKind kind : List.of(FoldKind.EARLIER, FoldKind.SUBTASKS)) {
            List<Item> some = spawner.subtasks().stream()
                    .filter(item -> item.task().forgotten() == (kind == FoldKind.EARLIER))
                    .toList();
            groups.addAll(folded(new Group(some, kind, spawner, row.place() + "/", row.depth() + 1)));
        }
        return groups;
    }

    private static List<Group> folded(Group many) {
        return many.items().size() > FoldKind.MOST_UNFOLDED
                ? List.of(many)
                : many.items().stream()
                        .map(item -> new Group(List.of(item), null, many.spawner(), many.above(), many.depth()))
                        .toList();
    }

    private Row row(Group group, Set<Long> critical) {
        OutlineRow first = group.items().get(0).task();
        FoldKind kind = group.kind();
        if (kind == null) {
            List<RunTimes> runs = group.items().get(0).runs().stream()
                    .sorted(Comparator.comparingLong(RunTimes::start))
                    .toList();
            // A subtask's key holds its spawner's id, which differs from batch to batch.
            String name =
                    first.spawner() == 0 ? Objects.requireNonNullElse(first.ownKey(), first.title()) : first.title();
            return new Row(
                    GraphNodes.single(first),
                    place(group, name),
                    group.depth(),
                    critical.contains(first.id()),
                    Duration.ofMillis(millis(runs)),
                    spans(runs.subList(Math.max(0, runs.size() - MOST_SPANS), runs.size())));
        }
        Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
        group.items().forEach(item -> counts.merge(item.task().status(), 1L, Long::sum));
        List<Item> inside = new ArrayList<>(group.items());
        for (int i = 0; i < inside.size(); i++) {
            inside.addAll(inside.get(i).subtasks());
        }
        List<RunTimes> busy = joined(
                inside.stream()
                        .flatMap(item -> item.runs().stream())
                        .sorted(Comparator.comparingLong(RunTimes::start))
                        .toList(),
                0);
        Item spawner = group.spawner();
        String of = spawner == null
                ? Objects.requireNonNull(first.matrix())
                : spawner.task().title();
        String name = kind.nameFor(spawner == null ? first.id() : spawner.task().id());
        return new Row(
                new Overviews.Node(name, kind.titleFor(of), null, counts),
                place(group, kind.titleFor(of)),
                group.depth(),
                inside.stream().anyMatch(item -> critical.contains(item.task().id())),
                Duration.ofMillis(millis(busy)),
                spans(joined(busy, widestGapToClose(busy))));
    }

    /** Tasks of one name are told apart by their order. */
    private String place(Group group, String name) {
        // Subtasks can nest to any depth, so only the end of what is above them is kept.
        String place = group.above().substring(Math.max(0, group.above().length() - 400)) + name;
        int count = places.merge(place, 1, Integer::sum);
        return count == 1 ? place : place + " (" + count + ")";
    }

    /** Joins the runs that overlap, or lie at most {@code gap} apart. They are given in the order of their starts. */
    private List<RunTimes> joined(List<RunTimes> runs, long gap) {
        List<RunTimes> joined = new ArrayList<>();
        for (RunTimes run : runs) {
            RunTimes last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (last == null || run.start() - end(last) > gap) {
                joined.add(new RunTimes(0, run.start(), run.end(), null));
            } else if (last.end() != null && (run.end() == null || end(run) > end(last))) {
                joined.set(joined.size() - 1, new RunTimes(0, last.start(), run.end(), null));
            }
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
        return runs.stream()
                .mapToLong(run -> Math.max(0, end(run) - run.start()))
                .sum();
    }

    private long end(RunTimes run) {
        return Objects.requireNonNullElse(run.end(), now);
    }
}
