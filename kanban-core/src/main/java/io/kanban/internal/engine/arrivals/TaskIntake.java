package io.kanban.internal.engine.arrivals;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.Cascade;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.tasks.ArrivingTasks;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.ArrivingTask;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.dao.ArrivalDao;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts the tasks that callers have committed on the board: it counts them, links them and writes their events. */
final class TaskIntake {
    private TaskIntake() {}

    /** Moves these tasks to the table {@code tasks}. */
    static void add(WriteContext write, List<ArrivingTask> arrived) {
        if (arrived.isEmpty()) {
            return;
        }
        List<TaskRow> rows = new ArrayList<>(arrived.size());
        for (ArrivingTask task : arrived) {
            TaskRow row = ArrivingTasks.rowOf(task, write.now);
            rows.add(row);
            write.count(row, 1);
        }
        write.tasks.insertWithReservedKeys(rows);
        // Only now, because an event needs its task's row.
        for (int i = 0; i < rows.size(); i++) {
            announce(write, rows.get(i).id, arrived.get(i).actor(), rows.get(i).status());
        }
        write.transaction
                .dao(ArrivalDao.class)
                .removeTasks(arrived.stream().mapToLong(ArrivingTask::id).toArray());
    }

    /** Links and shows the hidden rows of these arrivals. */
    static void addHidden(WriteContext write, List<Arrival> arrivals) {
        Map<Long, String> lanesOfPlain = showPlainTasks(write, arrivals);
        Set<Long> involved = new HashSet<>();
        for (Arrival arrival : arrivals) {
            if (!lanesOfPlain.containsKey(arrival.taskId())) {
                involved.add(arrival.taskId());
                parents(arrival).forEach(edge -> involved.add(edge.parent()));
            }
        }
        Map<Long, TaskRow> tasks = ReadContext.byId(write.tasks.lockOutlines(involved));
        List<Edge> edges = new ArrayList<>();
        List<TaskRow> added = new ArrayList<>();
        List<Edge> lost = new ArrayList<>();
        for (Arrival arrival : arrivals) {
            TaskRow task = tasks.get(arrival.taskId());
            if (task == null || lanesOfPlain.containsKey(task.id)) {
                continue;
            }
            added.add(task);
            for (Edge edge : parents(arrival)) {
                TaskRow parent = tasks.get(edge.parent());
                if (parent == null) {
                    lost.add(edge);
                } else {
                    edges.add(edge);
                    Readiness.countParent(task, ParentState.of(parent), edge.mustSucceed(), 1);
                }
            }
        }
        write.edges.insert(edges);
        // Only now, so that every count above saw the statuses from before this page, which the cascade corrects.
        for (Arrival arrival : arrivals) {
            TaskRow task = tasks.get(arrival.taskId());
            String lane = lanesOfPlain.get(arrival.taskId());
            if (lane != null) {
                write.transaction.eventBuffer().count(lane, TaskStatus.READY, 1);
                announce(write, arrival.taskId(), arrival.actor(), TaskStatus.READY);
            } else if (task != null) {
                show(write, task, arrival);
            }
        }
        write.tasks.updateReadiness(added);
        write.flush();
        lost.forEach(edge -> blockForLostParent(write, edge));
    }

    private static Map<Long, String> showPlainTasks(WriteContext write, List<Arrival> arrivals) {
        long[] withoutParents = arrivals.stream()
                .filter(arrival -> arrival.text() == null)
                .mapToLong(Arrival::taskId)
                .toArray();
        return withoutParents.length == 0
                ? Map.of()
                : write.transaction.dao(ArrivalDao.class).showPlainTasks(withoutParents, write.now);
    }

    private static void announce(WriteContext write, long taskId, String actor, TaskStatus status) {
        write.transaction.eventBuffer().appendMove(taskId, null, "created", actor, write.now, status, Map.of());
    }

    private static void show(WriteContext write, TaskRow task, Arrival arrival) {
        task.version = Math.max(1, task.version);
        boolean linked = task.parentCount > 0;
        if (task.status().isFinal()) {
            return; // It was cancelled by somebody who found its row.
        }
        // Any move takes a task out of the archive, and so into the counts.
        write.setStatus(task, linked ? task.status() : Readiness.afterParentsChanged(task, false, write.now));
        announce(write, arrival.taskId(), arrival.actor(), task.status());
        if (linked) {
            Cascade.reconsider(write, task, false);
        }
    }

    /** Nobody can tell any more whether the parent succeeded, so a person has to decide. */
    private static void blockForLostParent(WriteContext write, Edge edge) {
        TaskRow task = write.lock(edge.child());
        if (Readiness.isDerived(task.status()) && !task.status().isFinal()) {
            task.lastError = "its parent, task " + edge.parent() + ", was removed before this task was committed";
            write.move(task, TaskStatus.BLOCKED, "blocked", null, Map.of("reason", task.lastError));
            write.flush();
        }
    }

    static List<Edge> parents(Arrival task) {
        return FlatJson.readObject(task.text()).entrySet().stream()
                .map(parent -> new Edge(Long.parseLong(parent.getKey()), task.taskId(), (Boolean) parent.getValue()))
                .toList();
    }
}
