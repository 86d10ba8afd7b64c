package io.kanban.internal.engine;

import io.kanban.DispatcherInfo;
import io.kanban.Lane;
import io.kanban.Stats;
import io.kanban.TaskStatus;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.store.DispatcherTable;
import io.kanban.internal.store.Tallies;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The board at a glance. */
final class Overview {
    /** A dispatcher announces itself several times within this. */
    private static final long STALE_MILLIS = 60_000;

    private Overview() {}

    static Stats stats(Scope scope) {
        List<Lane> lanes = lanes(scope);
        Map<TaskStatus, Long> counts = Tallies.zeroes();
        lanes.forEach(lane -> lane.counts().forEach((status, count) -> counts.merge(status, count, Long::sum)));
        Optional<Duration> age = new Tallies(scope.transaction)
                .oldestReadyAt(scope.now)
                .map(since -> Duration.ofMillis(scope.now - since));
        return new StatsView(Collections.unmodifiableMap(counts), lanes, age, dispatchers(scope));
    }

    static List<Lane> lanes(Scope scope) {
        Map<String, Map<TaskStatus, Long>> counts = new Tallies(scope.transaction).byLane(scope.now);
        scope.lanes().keySet().forEach(name -> counts.putIfAbsent(name, Tallies.zeroes()));
        List<Lane> lanes = new ArrayList<>();
        counts.forEach((name, byStatus) ->
                lanes.add(new LaneView(scope.lane(name), Collections.unmodifiableMap(byStatus), scope.now)));
        return Collections.unmodifiableList(lanes);
    }

    static List<DispatcherInfo> dispatchers(Scope scope) {
        List<DispatcherInfo> dispatchers = new ArrayList<>();
        for (DispatcherTable.Row row : new DispatcherTable(scope.transaction).all()) {
            Optional<ProcessIdentity> process = ProcessIdentity.decode(row.process());
            if (process.isEmpty() || Processes.probe(process.get()) == Liveness.DEAD) {
                continue;
            }
            long silence = scope.now - row.lastPassAt();
            String problem = silence > STALE_MILLIS
                    ? "no pass for " + Durations.roughly(Duration.ofMillis(silence))
                    : row.problem();
            dispatchers.add(new DispatcherView(
                    row.host(),
                    process.get().pid(),
                    row.workers(),
                    row.lanes(),
                    Optional.ofNullable(row.batch()),
                    Instant.ofEpochMilli(row.startedAt()),
                    Instant.ofEpochMilli(row.lastPassAt()),
                    Optional.ofNullable(problem)));
        }
        return Collections.unmodifiableList(dispatchers);
    }

    private record StatsView(
            Map<TaskStatus, Long> counts,
            List<Lane> lanes,
            Optional<Duration> oldestReadyAge,
            List<DispatcherInfo> dispatchers)
            implements Stats {}

    private record DispatcherView(
            String host,
            long pid,
            int workers,
            List<String> lanes,
            Optional<String> batch,
            Instant startedAt,
            Instant lastPassAt,
            Optional<String> problem)
            implements DispatcherInfo {}
}
