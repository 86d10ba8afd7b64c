package io.kanban.internal.engine.query;

import io.kanban.DispatcherInfo;
import io.kanban.Lane;
import io.kanban.Stats;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.WorkerInfo;
import io.kanban.internal.engine.context.LaneView;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.workers.WorkerList;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.process.DispatcherView;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.dao.DispatcherDao;
import io.kanban.internal.store.dao.ResourceDao;
import io.kanban.internal.store.dao.StatsQueries;
import io.kanban.internal.store.dao.TaskFilter;
import io.kanban.internal.store.fast.StatsTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the counts, and the health of dispatchers and library workers, for {@code stats}. */
public final class StatsReader {
    private StatsReader() {}

    public static Stats stats(ReadContext context) {
        List<Lane> lanes = lanes(context);
        Map<TaskStatus, Long> counts = StatsQueries.zeroes();
        lanes.forEach(lane -> lane.counts().forEach((status, count) -> counts.merge(status, count, Long::sum)));
        Optional<Duration> age = new StatsQueries(context.transaction)
                .oldestReadyAt(context.now)
                .map(since -> Duration.ofMillis(context.now - since));
        return new StatsView(
                Collections.unmodifiableMap(counts), lanes, age, dispatchers(context), WorkerList.read(context));
    }

    /** The same for a query's matches, with only the lanes that have one. It reads every match. */
    public static Stats stats(ReadContext context, TaskQuery query) {
        Map<String, Map<TaskStatus, Long>> byLane = new TreeMap<>();
        Map<TaskStatus, Long> counts = StatsQueries.zeroes();
        List<TaskFilter.LaneGroup> groups = new TaskFilter(context.transaction, query, context.now).byLane();
        for (TaskFilter.LaneGroup group : groups) {
            byLane.computeIfAbsent(group.lane(), lane -> StatsQueries.zeroes())
                    .merge(group.status(), group.tasks(), Long::sum);
            counts.merge(group.status(), group.tasks(), Long::sum);
        }
        Optional<Duration> age = groups.stream()
                .filter(group -> group.status() == TaskStatus.READY)
                .map(group -> Duration.ofMillis(Math.max(0, context.now - group.firstReadyAt())))
                .max(Duration::compareTo);
        return new StatsView(
                Collections.unmodifiableMap(counts),
                views(context, byLane),
                age,
                dispatchers(context),
                WorkerList.read(context));
    }

    public static List<Lane> lanes(ReadContext context) {
        Map<String, Map<TaskStatus, Long>> counts = new StatsQueries(context.transaction).byLane(context.now);
        context.lanes().keySet().forEach(name -> counts.putIfAbsent(name, StatsQueries.zeroes()));
        return views(context, counts);
    }

    private static List<Lane> views(ReadContext context, Map<String, Map<TaskStatus, Long>> counts) {
        List<Lane> lanes = new ArrayList<>();
        Map<String, Integer> starts = context.lanes().values().stream().anyMatch(lane -> lane.rate != null)
                ? context.transaction.dao(ResourceDao.class).recentStarts(Limiters.lane(""), context.now)
                : Map.of();
        counts.forEach((name, byStatus) -> {
            LaneRow lane = context.lane(name);
            int recent = lane.rate == null ? 0 : starts.getOrDefault(Limiters.lane(name), 0);
            lanes.add(new LaneView(lane, Collections.unmodifiableMap(byStatus), recent, context.now));
        });
        return Collections.unmodifiableList(lanes);
    }

    /** This host's dispatcher is read from its status file, which it can write when it cannot write to the board. */
    static List<DispatcherInfo> dispatchers(ReadContext context) {
        List<DispatcherInfo> dispatchers = new ArrayList<>();
        Optional<DispatcherStatus> written = statusFile(context.boardLocation());
        written.filter(status -> status.holds(
                        DispatcherLock.status(context.boardLocation().dispatcherLock())))
                .ifPresent(status -> dispatchers.add(status.view(Instant.ofEpochMilli(context.now))));
        boolean hasLocal = !dispatchers.isEmpty();
        List<DispatcherDao.Announcement> rows = new StatsTable(context.transaction).anyDispatcher()
                ? context.transaction.dao(DispatcherDao.class).all()
                : List.of();
        for (DispatcherDao.Announcement row : rows) {
            Optional<ProcessIdentity> process = ProcessIdentity.decode(row.process());
            if (process.isEmpty() || Processes.probe(process.get()) == Liveness.DEAD) {
                continue;
            }
            // One that wrote the file and lacks the lock serves the board that this one was copied from.
            boolean wroteFile =
                    written.isPresent() && written.get().pid() == process.get().pid();
            if (row.hostId().equals(context.boardLocation().hostId()) && (hasLocal || wroteFile)) {
                continue;
            }
            dispatchers.add(new DispatcherView(
                    row.host(),
                    process.get().pid(),
                    row.workers(),
                    row.lanes(),
                    Optional.ofNullable(row.batch()),
                    Instant.ofEpochMilli(row.startedAt()),
                    Instant.ofEpochMilli(row.lastPassAt()),
                    DispatcherView.problemOf(row.problem(), Duration.ofMillis(context.now - row.lastPassAt()))));
        }
        return Collections.unmodifiableList(dispatchers);
    }

    private static Optional<DispatcherStatus> statusFile(BoardLocation boardLocation) {
        try {
            return DispatcherStatus.last(boardLocation.stateDirectory());
        } catch (IOException anotherUsers) {
            return Optional.empty();
        }
    }

    private record StatsView(
            Map<TaskStatus, Long> counts,
            List<Lane> lanes,
            Optional<Duration> oldestReadyAge,
            List<DispatcherInfo> dispatchers,
            List<WorkerInfo> workers)
            implements Stats {}
}
