package io.kanban.internal.engine.arrivals;

import io.kanban.ClaimRef;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.NotFoundException;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.claims.OutcomeRecorder;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.SignalSender;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.ArrivingTask;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.dao.ArrivalDao;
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

    /** How far a table has been taken in, and the highest id that it had at the start. */
    private record Position(long last, long newest) {
        static final Position START = new Position(0, Long.MAX_VALUE);
        static final Position END = new Position(0, 0);

        boolean isEnd() {
            return last >= newest;
        }

        Position after(long id, long newestNow) {
            return new Position(id, Math.min(newest, newestNow));
        }
    }

    private record Progress(Position tasks, Position arrivals) {}

    /** Takes in what has arrived so far, a page in each transaction. It does not chase what arrives meanwhile. */
    public void run() {
        Progress progress = new Progress(Position.START, Position.START);
        int size = PAGE;
        while (!progress.arrivals().isEnd()) {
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
        Position tasks = before.tasks().isEnd() ? Position.END : takeTasks(write, before.tasks());
        return new Progress(tasks, tasks.isEnd() ? takeArrivals(write, before.arrivals(), most) : before.arrivals());
    }

    private static Position takeTasks(WriteContext write, Position before) {
        ArrivalDao dao = write.transaction.dao(ArrivalDao.class);
        List<ArrivingTask> page = dao.pageOfTasks(before.last(), PAGE);
        TaskIntake.add(write, page);
        return page.isEmpty()
                ? Position.END
                : before.after(page.get(page.size() - 1).id(), dao.newestTask());
    }

    private static Position takeArrivals(WriteContext write, Position before, int most) {
        ArrivalDao dao = write.transaction.dao(ArrivalDao.class);
        List<Arrival> page = dao.page(before.last(), most);
        if (page.isEmpty()) {
            return Position.END;
        }
        // Tasks that were committed with these arrivals must come first. One may be a parent, the task of a signal,
        // or a successor without which a completion would seem to end its batch.
        for (Position tasks = Position.START; !tasks.isEnd(); ) {
            tasks = takeTasks(write, tasks);
        }
        List<Arrival> free = withoutLocked(write, page);
        try {
            apply(write, free);
        } catch (ConflictException | NotFoundException | InvalidInputException refusal) {
            throw new Refused(page.get(0), refusal);
        }
        dao.remove(free.stream().mapToLong(Arrival::id).toArray());
        return before.after(page.get(page.size() - 1).id(), dao.newest());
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
                ? TaskIntake.parents(arrival).stream().map(Edge::parent).toList()
                : List.of(arrival.taskId());
    }

    private static void apply(WriteContext write, List<Arrival> arrivals) {
        TaskIntake.addHidden(write, ofKind(arrivals, Arrival.TASK));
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
