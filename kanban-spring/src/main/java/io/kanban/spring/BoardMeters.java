package io.kanban.spring;

import io.kanban.Board;
import io.kanban.KanbanException;
import io.kanban.Stats;
import io.kanban.TaskStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Gauges of the whole board. One reading of it serves all the gauges of a scrape. */
final class BoardMeters implements MeterBinder {
    private static final long FRESH_NANOS = Duration.ofSeconds(1).toNanos();

    private final Board board;
    private Optional<Stats> latest = Optional.empty();
    private long readAt = System.nanoTime() - FRESH_NANOS;

    BoardMeters(Board board) {
        this.board = board;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (TaskStatus status : TaskStatus.values()) {
            Gauge.builder(
                            "kanban.tasks",
                            () -> read(stats ->
                                    Objects.requireNonNull(stats.counts().get(status))))
                    .description("The board's tasks, archived ones left out")
                    .tag("status", status.toString())
                    .register(registry);
        }
        Gauge.builder(
                        "kanban.ready.age",
                        () -> read(stats ->
                                stats.oldestReadyAge().orElse(Duration.ZERO).toMillis() / 1_000.0))
                .description("How long the longest-waiting ready task has been ready")
                .baseUnit("seconds")
                .register(registry);
    }

    /** Not a number while the board is out of reach, since zero would look like an empty queue. */
    private synchronized double read(ToDoubleFunction<Stats> value) {
        if (System.nanoTime() - readAt >= FRESH_NANOS) {
            try {
                latest = Optional.of(board.stats());
            } catch (KanbanException unreachable) {
                latest = Optional.empty();
            }
            readAt = System.nanoTime();
        }
        return latest.map(value::applyAsDouble).orElse(Double.NaN);
    }
}
