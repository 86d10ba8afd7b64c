package io.kanban.internal.store.overview;

import io.kanban.TaskStatus;
import io.kanban.internal.store.dao.BatchDao.StatusGroup;
import io.kanban.internal.store.overview.OutlineQueries.Dependency;
import io.kanban.internal.store.overview.OutlineQueries.RunTimes;
import io.kanban.internal.store.overview.OutlineQueries.Tally;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The tasks of a {@link TaskSet} at one instant, in memory and in the order of their ids. */
public final class SetCopy {
    private static final int PAGE = 5_000;

    /** Tasks that lie this close together have their runs read by one statement. */
    private static final int LARGEST_GAP = 200;

    private final List<TaskCopy> tasks;

    private SetCopy(List<TaskCopy> tasks) {
        this.tasks = tasks;
    }

    public static SetCopy read(OutlineQueries queries, TaskSet set) {
        long horizon = queries.horizon();
        List<TaskCopy> tasks = new ArrayList<>();
        List<OutlineRow> page;
        do {
            long after = tasks.isEmpty() ? 0 : tasks.get(tasks.size() - 1).id();
            page = queries.page(set, Set.of(), after, PAGE);
            page.forEach(row -> tasks.add(new TaskCopy(row, horizon)));
        } while (page.size() == PAGE);
        return new SetCopy(tasks);
    }

    /** A copy in which these tasks have been read again. They may have joined the set, or left it. */
    SetCopy rereading(OutlineQueries queries, TaskSet set, NavigableSet<Long> ids) {
        long horizon = queries.horizon();
        Map<Long, OutlineRow> rows = queries.among(set, List.copyOf(ids));
        List<TaskCopy> changed = new ArrayList<>(tasks.size() + rows.size());
        int from = 0;
        for (long id : ids) {
            int at = indexOf(id);
            int to = at < 0 ? -at - 1 : at;
            changed.addAll(tasks.subList(from, to));
            OutlineRow row = rows.get(id);
            if (row != null) {
                changed.add(new TaskCopy(row, horizon));
            }
            from = at < 0 ? to : to + 1;
        }
        changed.addAll(tasks.subList(from, tasks.size()));
        return new SetCopy(changed);
    }

    public List<TaskCopy> tasks() {
        return tasks;
    }

    /** Negative if the task is not here, as with {@link Arrays#binarySearch(long[], long)}. */
    public int indexOf(long id) {
        int low = 0;
        int high = tasks.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (tasks.get(middle).id() < id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < tasks.size() && tasks.get(low).id() == id ? low : -low - 1;
    }

    /** For a batch, the same tasks as {@link OutlineQueries#cellsWith}. */
    public SetCopy cellsWith(OutlineRow cell) {
        String matrix = Objects.requireNonNull(cell.matrix()).intern();
        int at = indexOf(cell.id());
        int from = at < 0 ? -at - 1 : at;
        int to = from;
        while (from > 0 && matrix.equals(tasks.get(from - 1).matrix())) {
            from--;
        }
        while (to < tasks.size() && matrix.equals(tasks.get(to).matrix())) {
            to++;
        }
        return new SetCopy(new ArrayList<>(tasks.subList(from, to)));
    }

    /** As {@link OutlineQueries#page}. */
    public List<OutlineRow> page(Set<TaskStatus> statuses, long after, int most) {
        int at = indexOf(after);
        List<OutlineRow> page = new ArrayList<>();
        for (int i = at < 0 ? -at - 1 : at + 1; i < tasks.size() && page.size() < most; i++) {
            OutlineRow row = tasks.get(i).row();
            if (statuses.isEmpty() || statuses.contains(row.status())) {
                page.add(row);
            }
        }
        return page;
    }

    /** As {@link OutlineQueries#tally}. */
    public Tally tally() {
        return tasks.isEmpty()
                ? new Tally(Map.of(), Long.MAX_VALUE, 0)
                : new Tally(
                        counts(tasks, true),
                        tasks.get(0).id(),
                        tasks.get(tasks.size() - 1).id());
    }

    /** Statuses that no task has are left out. */
    public static Map<TaskStatus, Long> counts(List<TaskCopy> tasks, boolean withArchived) {
        Map<TaskStatus, long[]> counts = new EnumMap<>(TaskStatus.class);
        for (TaskCopy task : tasks) {
            if (withArchived || !task.row().archived()) {
                counts.computeIfAbsent(task.row().status(), first -> new long[1])[0]++;
            }
        }
        Map<TaskStatus, Long> byStatus = new EnumMap<>(TaskStatus.class);
        counts.forEach((status, count) -> byStatus.put(status, count[0]));
        return byStatus;
    }

    /** For a batch, what the board would answer, except that each group has the first id and the times of all. */
    public List<StatusGroup> byStatus() {
        long start = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        for (TaskCopy task : tasks) {
            start = Math.min(start, task.row().createdAt());
            end = Math.max(end, task.row().endedAt());
        }
        List<StatusGroup> groups = new ArrayList<>();
        for (Map.Entry<TaskStatus, Long> count : counts(tasks, true).entrySet()) {
            groups.add(new StatusGroup(
                    count.getKey().toString(), count.getValue(), tasks.get(0).id(), start, end));
        }
        return groups;
    }

    /** For a batch, reads the runs and the parents of the tasks that do not have them yet. */
    public void readWork(OutlineQueries queries, String batch) {
        List<TaskCopy> near = new ArrayList<>();
        int last = 0;
        for (int i = 0; i < tasks.size(); i++) {
            if (tasks.get(i).lacksWork()) {
                if (!near.isEmpty() && (i - last > LARGEST_GAP || near.size() == PAGE)) {
                    readWork(queries, batch, near);
                    near.clear();
                }
                near.add(tasks.get(i));
                last = i;
            }
        }
        if (!near.isEmpty()) {
            readWork(queries, batch, near);
        }
    }

    private static void readWork(OutlineQueries queries, String batch, List<TaskCopy> some) {
        long first = some.get(0).id();
        long last = some.get(some.size() - 1).id();
        Map<Long, List<RunTimes>> runs = queries.runs(batch, first, last).stream()
                .sorted(Comparator.comparingLong(RunTimes::start))
                .collect(Collectors.groupingBy(RunTimes::task));
        Map<Long, List<Long>> parents = queries.dependencies(batch, first, last).stream()
                .collect(Collectors.groupingBy(
                        Dependency::child, Collectors.mapping(Dependency::parent, Collectors.toList())));
        for (TaskCopy task : some) {
            task.setWork(new TaskCopy.Work(
                    List.copyOf(runs.getOrDefault(task.id(), List.of())),
                    List.copyOf(parents.getOrDefault(task.id(), List.of())),
                    queries.horizon()));
        }
    }
}
