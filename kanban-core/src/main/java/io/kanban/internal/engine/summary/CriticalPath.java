package io.kanban.internal.engine.summary;

import io.kanban.Report;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the chain of dependent tasks whose runs took longest in sum. More workers would not have shortened it. */
public final class CriticalPath {
    private static final Set<TaskStatus> UNSTARTED =
            Set.of(TaskStatus.TRIAGE, TaskStatus.TODO, TaskStatus.READY, TaskStatus.SKIPPED);

    private record Entry(long taskId, Duration took) implements Report.PathEntry {}

    private static final class Node {
        final long id;
        final long[] parents;
        final long millis;
        int nextParent;
        boolean visited;
        long longest;

        @Nullable
        Node before;

        Node(long id, long[] parents, long millis) {
            this.id = id;
            this.parents = parents;
            this.millis = millis;
            this.longest = millis;
        }
    }

    private final Map<Long, Node> nodes = new LinkedHashMap<>();

    private final Deque<Node> stack = new ArrayDeque<>();

    /** The subtasks that have run, by their spawners. */
    private final Map<Long, List<Long>> subtasks = new HashMap<>();

    static List<Report.PathEntry> among(Tasks tasks, TaskQuery query, Instant now) {
        CriticalPath critical = new CriticalPath();
        tasks.list(query).forEachOrdered(task -> critical.addIfRun(tasks, task, now));
        return critical.longest();
    }

    /** Adds a task that has run. {@code spawner} is 0 if it has none. */
    public void add(long id, List<Long> parents, long spawner, long millis) {
        // A task follows the end of each parent, and a subtask also follows its spawner's own work.
        long[] follows = new long[parents.size() + (spawner == 0 ? 0 : 1)];
        for (int i = 0; i < parents.size(); i++) {
            follows[i] = -parents.get(i);
        }
        if (spawner != 0) {
            follows[parents.size()] = spawner;
            subtasks.computeIfAbsent(spawner, first -> new ArrayList<>()).add(id);
        }
        nodes.put(id, new Node(id, follows, millis));
    }

    /** The path through the tasks that were added, first to last. Call it once. */
    public List<Report.PathEntry> longest() {
        addEndsOfSpawners();
        Node last = null;
        for (Node node : nodes.values()) {
            measure(node);
            if (node.id > 0 && (last == null || node.longest >= last.longest)) {
                last = node;
            }
        }
        Deque<Report.PathEntry> path = new ArrayDeque<>();
        for (Node node = last; node != null; node = node.before) {
            if (node.id > 0) {
                path.addFirst(new Entry(node.id, Duration.ofMillis(node.millis)));
            }
        }
        return List.copyOf(path);
    }

    private void addIfRun(Tasks tasks, Task task, Instant now) {
        if (task.attempts() == 0 && UNSTARTED.contains(task.status()) && !task.suspended()) {
            return; // Spares a query for each task of a long queue.
        }
        List<Run> runs = tasks.runs(task.id());
        if (!runs.isEmpty()) {
            add(
                    task.id(),
                    Stream.concat(task.after().stream(), task.afterAny().stream())
                            .toList(),
                    task.spawner().orElse(0),
                    runs.stream().mapToLong(run -> millisOf(run, now)).sum());
        }
    }

    /** The end of a task has the negative of its id. For a spawner it is a node that follows the ends of all its subtasks. */
    private void addEndsOfSpawners() {
        subtasks.forEach((spawner, ids) -> nodes.put(
                -spawner,
                new Node(
                        -spawner,
                        LongStream.concat(LongStream.of(spawner), ids.stream().mapToLong(id -> -id))
                                .toArray(),
                        0)));
    }

    private @Nullable Node node(long id) {
        return nodes.get(id < 0 && !nodes.containsKey(id) ? -id : id);
    }

    private static long millisOf(Run run, Instant now) {
        return Math.max(
                0, Duration.between(run.startedAt(), run.endedAt().orElse(now)).toMillis());
    }

    /** Depth first on a stack of its own, since a parent may have the higher id and a chain may be very long. */
    private void measure(Node start) {
        stack.push(start);
        start.visited = true;
        while (!stack.isEmpty()) {
            Node node = stack.element();
            if (node.nextParent == node.parents.length) {
                stack.pop();
                continue;
            }
            Node parent = node(node.parents[node.nextParent]);
            if (parent != null && !parent.visited) {
                parent.visited = true;
                stack.push(parent);
                continue;
            }
            // Links that change between pages can look like a cycle; an unmeasured parent is that case.
            boolean measured = parent != null && parent.nextParent == parent.parents.length;
            if (parent != null && measured && (node.before == null || parent.longest > node.before.longest)) {
                node.before = parent;
                node.longest = parent.longest + node.millis;
            }
            node.nextParent++;
        }
    }
}
