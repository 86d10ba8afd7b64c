package io.kanban.internal.engine.arrivals;

import io.kanban.ClaimRef;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.NotFoundException;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.claims.OutcomeRecorder;
import io.kanban.internal.engine.context.Cascade;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.SignalSender;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.dao.ArrivalDao;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Finishes what callers have committed: it counts and links their tasks, and applies their signals and completions. */
public final class ArrivalIntake {
    private static final int PAGE = 1_000;

    private final Engine engine;

    public ArrivalIntake(Engine engine) {
        this.engine = engine;
    }

    private record Progress(long last, long newest) {}

    /** Takes in what has arrived so far, a page in each transaction. It does not chase what arrives meanwhile. */
    public void run() {
        Progress progress = new Progress(0, Long.MAX_VALUE);
        int size = PAGE;
        while (progress.last() < progress.newest()) {
            Progress before = progress;
            int most = size;
            try {
                progress = engine.write(write -> takePage(write, before, most));
                size = Math.min(PAGE, size * 2);
            } catch (Refused refused) {
                if (size == 1) {
                    drop(refused);
                }
                size = Math.max(1, size / 2);
            }
        }
    }

    private static Progress takePage(WriteContext write, Progress before, int most) {
        write.transaction.dialect().lock("arrivals");
        ArrivalDao dao = write.transaction.dao(ArrivalDao.class);
        List<Arrival> page = dao.page(before.last(), most);
        if (page.isEmpty()) {
            return new Progress(0, 0);
        }
        List<Arrival> free = withoutLocked(write, page);
        try {
            apply(write, free);
        } catch (ConflictException | NotFoundException | InvalidInputException refusal) {
            throw new Refused(page.get(0), refusal);
        }
        dao.remove(free.stream().mapToLong(Arrival::id).toArray());
        return new Progress(page.get(page.size() - 1).id(), Math.min(before.newest(), dao.newest()));
    }

    /**
     * Locks the tasks that the arrivals concern, and leaves out the arrivals whose tasks somebody else holds. That may
     * be a caller's open transaction, and every call of the board waits for this one.
     */
    private static List<Arrival> withoutLocked(WriteContext write, List<Arrival> page) {
        Map<Long, Long> spawners = runningSpawners(write, ofKind(page, Arrival.COMPLETION));
        Function<Arrival, Stream<Long>> needed =
                arrival -> Stream.concat(otherTasks(arrival).stream(), Stream.ofNullable(spawners.get(arrival.id())));
        Set<Long> others = page.stream().flatMap(needed).collect(Collectors.toCollection(HashSet::new));
        write.tasks.lockFreeOutlines(others).forEach(task -> others.remove(task.id));
        Set<Long> held = ReadContext.byId(write.tasks.readOutlines(others)).keySet();
        return page.stream()
                .filter(arrival -> needed.apply(arrival).noneMatch(held::contains))
                .toList();
    }

    /**
     * The running task, if any, that each completion would go on to lock, by the arrival's id. The end of a subtask is
     * counted in its spawner, and in that one's spawner if it is done. A caller's transaction can hold only a running one.
     */
    private static Map<Long, Long> runningSpawners(WriteContext write, List<Arrival> completions) {
        Map<Long, Long> running = new HashMap<>();
        Map<Long, Long> reached = completions.stream().collect(Collectors.toMap(Arrival::id, Arrival::taskId));
        for (boolean own = true; !reached.isEmpty(); own = false) {
            Map<Long, TaskRow> tasks = ReadContext.byId(write.tasks.readOutlines(reached.values()));
            Map<Long, Long> above = new HashMap<>();
            for (Map.Entry<Long, Long> each : reached.entrySet()) {
                TaskRow task = tasks.get(each.getValue());
                Long spawner = task == null ? null : task.flow.spawnerId();
                if (task != null && !own && task.status() == TaskStatus.RUNNING) {
                    running.put(each.getKey(), task.id);
                } else if (spawner != null) {
                    above.put(each.getKey(), spawner);
                }
            }
            reached = above;
        }
        return running;
    }

    /** The tasks that were on the board before, and that this arrival needs to lock. */
    private static List<Long> otherTasks(Arrival arrival) {
        return arrival.kind().equals(Arrival.TASK)
                ? parents(arrival).stream().map(Edge::parent).toList()
                : List.of(arrival.taskId());
    }

    private static void apply(WriteContext write, List<Arrival> arrivals) {
        addTasks(write, ofKind(arrivals, Arrival.TASK));
        for (Arrival signal : ofKind(arrivals, Arrival.SIGNAL)) {
            write.onBehalfOf(
                    signal.actor(),
                    () -> SignalSender.send(
                            write, signal.taskId(), Objects.requireNonNull(signal.name()), signal.text()));
        }
        ofKind(arrivals, Arrival.COMPLETION).stream()
                .collect(Collectors.groupingBy(
                        Arrival::actor,
                        LinkedHashMap::new,
                        Collectors.mapping(ArrivalIntake::report, Collectors.toList())))
                .forEach((actor, reports) -> write.onBehalfOf(actor, () -> OutcomeRecorder.recordAll(write, reports)));
    }

    private static ClaimReport report(Arrival completion) {
        return new ClaimReport(
                ClaimRef.of(completion.taskId(), Objects.requireNonNull(completion.name())),
                RunEnd.of(RunOutcome.COMPLETED, null),
                completion.text(),
                List.of());
    }

    private static void addTasks(WriteContext write, List<Arrival> arrivals) {
        Map<Long, String> lanesOfPlain = showPlainTasks(write, arrivals);
        Set<Long> involved = new HashSet<>();
        for (Arrival arrival : arrivals) {
            if (!lanesOfPlain.containsKey(arrival.taskId())) {
                involved.add(arrival.taskId());
                involved.addAll(otherTasks(arrival));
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
                announce(write, arrival, TaskStatus.READY);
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

    private static void announce(WriteContext write, Arrival arrival, TaskStatus status) {
        Map<String, String> data = Map.of("status", status.toString());
        write.transaction.eventBuffer().append(arrival.taskId(), null, "created", arrival.actor(), write.now, data);
    }

    private static void show(WriteContext write, TaskRow task, Arrival arrival) {
        task.version = Math.max(1, task.version);
        boolean linked = task.parentCount > 0;
        if (task.status().isFinal()) {
            return; // It was cancelled by somebody who found its row.
        }
        // Any move takes a task out of the archive, and so into the counts.
        write.setStatus(task, linked ? task.status() : Readiness.afterParentsChanged(task, false, write.now));
        announce(write, arrival, task.status());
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

    /** Its task has been removed or has ended, and the caller is no longer there to be told. */
    private void drop(Refused refused) {
        Arrival arrival = refused.arrival;
        LoggerFactory.getLogger(ArrivalIntake.class)
                .warn("A {} for task {} came too late: {}", arrival.kind(), arrival.taskId(), refused.getMessage());
        engine.write(write -> {
            write.transaction.dao(ArrivalDao.class).remove(new long[] {arrival.id()});
            return true;
        });
    }

    private static List<Edge> parents(Arrival task) {
        return FlatJson.readObject(task.text()).entrySet().stream()
                .map(parent -> new Edge(Long.parseLong(parent.getKey()), task.taskId(), (Boolean) parent.getValue()))
                .toList();
    }

    private static List<Arrival> ofKind(List<Arrival> arrivals, String kind) {
        return arrivals.stream().filter(arrival -> arrival.kind().equals(kind)).toList();
    }

    /** One of a page's arrivals was refused. Smaller pages find out which. */
    private static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final transient Arrival arrival;

        Refused(Arrival firstOfPage, RuntimeException refusal) {
            super(refusal.getMessage());
            arrival = firstOfPage;
        }
    }
}
