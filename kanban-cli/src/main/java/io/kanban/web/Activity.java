package io.kanban.web;

import io.kanban.Board;
import io.kanban.Event;
import io.kanban.KanbanException;
import io.kanban.internal.spi.BoardInternals;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The data for the plots of throughput and queue age: one entry a minute, for the last day. Throughput is counted from
 * the board's events. The board does not record the queue's age, so the server samples it, and has no values from
 * before it started.
 */
final class Activity implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Activity.class);
    private static final List<String> FAILURES = List.of("failed", "crashed", "timed_out", "expired", "spawn_failed");
    private static final List<String> OTHER_OUTCOMES =
            List.of("completed", "released", "deferred", "blocked", "cancelled", "interrupted", "merged", "sent_back");
    private static final long KEPT_MINUTES = Duration.ofHours(25).toMinutes();
    private static final long EVENTS_READ_BACK = 100_000;
    private static final long SAMPLE_SECONDS = 10;

    private final Board board;
    private final long firstOwnEvent;
    private final NavigableMap<Long, Minute> minutes = new TreeMap<>();
    private final Map<String, Long> outcomes = new TreeMap<>();
    private final ScheduledExecutorService sampler =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "kanban-activity"));
    private long lastEvent;
    /**
     * The first minute for which every event was read. If older events were skipped, it is null until one has been
     * read.
     */
    private @Nullable Long knownFrom;

    /** One step of a plot. An absent value is unknown, not zero. */
    record Point(
            Instant at,
            OptionalLong completed,
            OptionalLong failed,
            @Nullable Duration queueAge) {}

    private static final class Minute {
        long completed;
        long failed;
        long queueAgeMillis = -1;
    }

    Activity(Board board) {
        this.board = board;
        firstOwnEvent = board.events().latestId() + 1;
        lastEvent = Math.max(0, firstOwnEvent - 1 - EVENTS_READ_BACK);
        knownFrom = lastEvent == 0 ? Long.valueOf(Long.MIN_VALUE) : null;
        Stream.concat(FAILURES.stream(), OTHER_OUTCOMES.stream()).forEach(outcome -> outcomes.put(outcome, 0L));
    }

    void start() {
        Future<?> unused = sampler.scheduleWithFixedDelay(this::sample, 0, SAMPLE_SECONDS, TimeUnit.SECONDS);
    }

    /** Also reads the new events, so that a request never has a long backlog to fold. */
    synchronized void sample() {
        try {
            long age = board.stats().oldestReadyAge().orElse(Duration.ZERO).toMillis();
            Minute minute = minute(minuteOf(BoardInternals.of(board).now()));
            minute.queueAgeMillis = Math.max(minute.queueAgeMillis, age);
            catchUp();
        } catch (KanbanException unreadable) {
            LOG.debug("no sample was taken", unreadable);
        }
    }

    synchronized Map<String, Long> outcomesSinceStart() {
        catchUp();
        return new TreeMap<>(outcomes);
    }

    /** The last {@code count} steps, oldest first. The last one is still under way. */
    synchronized List<Point> points(int count, int stepMinutes) {
        catchUp();
        long last = minuteOf(BoardInternals.of(board).now()) / stepMinutes * stepMinutes;
        return LongStream.range(1L - count, 1)
                .mapToObj(step -> point(last + step * stepMinutes, stepMinutes))
                .toList();
    }

    private Point point(long first, int length) {
        Collection<Minute> within = minutes.subMap(first, first + length).values();
        boolean known = knownFrom != null && first >= knownFrom;
        long age = within.stream().mapToLong(each -> each.queueAgeMillis).max().orElse(-1);
        return new Point(
                Instant.EPOCH.plus(Duration.ofMinutes(first)),
                known
                        ? OptionalLong.of(within.stream()
                                .mapToLong(each -> each.completed)
                                .sum())
                        : OptionalLong.empty(),
                known
                        ? OptionalLong.of(
                                within.stream().mapToLong(each -> each.failed).sum())
                        : OptionalLong.empty(),
                age < 0 ? null : Duration.ofMillis(age));
    }

    private void catchUp() {
        long oldest = minuteOf(BoardInternals.of(board).now()) - KEPT_MINUTES;
        board.events().since(lastEvent).forEachOrdered(event -> {
            lastEvent = event.id();
            if (knownFrom == null) {
                knownFrom = minuteOf(event.at()) + 1;
            }
            if (minuteOf(event.at()) < oldest) {
                return;
            }
            if (completesTask(event)) {
                minute(minuteOf(event.at())).completed++;
            }
            if (event.runId().isPresent() && outcomes.containsKey(event.kind())) {
                count(event);
            }
        });
        minutes.headMap(oldest).clear();
    }

    /** A run that ends in review completes no task, and an approval does. A task that is imported as done was done earlier. */
    private static boolean completesTask(Event event) {
        return "done".equals(event.data().get("status")) && !event.kind().equals("created");
    }

    private void count(Event end) {
        Minute minute = minute(minuteOf(end.at()));
        minute.failed += FAILURES.contains(end.kind()) ? 1 : 0;
        if (end.id() >= firstOwnEvent) {
            outcomes.merge(end.kind(), 1L, Long::sum);
        }
    }

    private Minute minute(long number) {
        return minutes.computeIfAbsent(number, unused -> new Minute());
    }

    private static long minuteOf(Instant time) {
        return Math.floorDiv(time.getEpochSecond(), 60);
    }

    @Override
    public void close() {
        sampler.shutdown();
    }
}
