package io.kanban.internal.engine.triggers;

import io.kanban.TryLaterException;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.rules.WorkerSilence;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.spi.Ticker;
import io.kanban.internal.store.fast.TickerSnapshot;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Works through a list of {@link TickerWork}. It takes the write lock only after a read has found something due. */
public final class BoardTicker implements Ticker {
    /** The least time between two reads, however many commits there are. */
    private static final long REST_MILLIS = 50;

    /** The same on a board that has nothing for the ticker. After half a second, a first firing could count as missed. */
    private static final long UNUSED_REST_MILLIS = 250;

    /** The most time between two reads, since a wake-up can be lost. */
    private static final long POLL_MILLIS = 5_000;

    /** How often a sleeping ticker glances at the clock, which it can do without reading the board. */
    private static final long GLANCE_MILLIS = 1_000;

    private static final long CLOCK_TOLERANCE_MILLIS = 50;

    /** Keeps the thread from spinning if something stays due although a step has just been taken. */
    private static final long OVERDUE_PAUSE_MILLIS = 10;

    private final Engine engine;
    private final List<TickerWork> work;

    /** What one read found: the board's time, and each kind of work's {@link TickerWork#dueAt}. */
    private record DueTimes(long now, List<OptionalLong> times) {
        boolean isDue(int index) {
            return times.get(index).orElse(TickerWork.NEVER) <= now;
        }

        long earliest() {
            return times.stream().flatMapToLong(OptionalLong::stream).min().orElse(TickerWork.NEVER);
        }

        long restMillis() {
            return times.stream().anyMatch(OptionalLong::isPresent) ? REST_MILLIS : UNUSED_REST_MILLIS;
        }

        /** On a busy board hooks are always due, since they have new events to see. They get a rest, and no more. */
        long waitMillis() {
            return times.stream()
                    .flatMapToLong(OptionalLong::stream)
                    .map(time -> time > now ? time - now : time == TickerWork.NOW ? REST_MILLIS : OVERDUE_PAUSE_MILLIS)
                    .reduce(POLL_MILLIS, Math::min);
        }
    }

    /** @param work in the order in which it is done, so one kind sees what the kinds before it have written */
    public BoardTicker(Engine engine, List<TickerWork> work) {
        this.engine = engine;
        this.work = work;
    }

    @Override
    public Optional<Instant> tick() {
        DueTimes due = doWhatIsDue(() -> true);
        return due.earliest() == TickerWork.NEVER
                ? Optional.empty()
                : Optional.of(Instant.ofEpochMilli(Math.max(due.now(), due.earliest())));
    }

    @Override
    public void tickWhile(BooleanSupplier wanted) throws InterruptedException {
        ChangeWatcher changes = new ChangeWatcher(engine.store().wakeups());
        BooleanSupplier goOn = () -> !Thread.currentThread().isInterrupted() && wanted.getAsBoolean();
        while (wanted.getAsBoolean()) {
            sleep(doWhatIsDue(goOn), changes);
        }
    }

    /**
     * Sleeps until something is due or the board changes. A timer does not notice that the clock has been set, or that
     * the machine was suspended, so it also ends when the clock has moved by more or less than the time slept.
     */
    private void sleep(DueTimes due, ChangeWatcher changes) throws InterruptedException {
        Clock clock = Objects.requireNonNullElse(engine.store().settings().clock(), Clock.systemUTC());
        long start = clock.millis();
        long wait = due.waitMillis();
        long slept = Math.min(wait, due.restMillis());
        TimeUnit.MILLISECONDS.sleep(slept);
        do {
            long slice = Math.min(wait - slept, GLANCE_MILLIS);
            if (changes.await(Duration.ofMillis(slice))) {
                return;
            }
            slept += slice;
        } while (slept < wait && Math.abs(clock.millis() - start - slept) <= CLOCK_TOLERANCE_MILLIS);
    }

    /** The kinds take turns, so that neither a long backlog nor a failure of one keeps the others from their work. */
    private DueTimes doWhatIsDue(BooleanSupplier goOn) {
        DueTimes due = engine.read(this::dueTimes);
        Map<Integer, RuntimeException> failures = new TreeMap<>();
        for (boolean more = true; more && goOn.getAsBoolean(); ) {
            more = false;
            for (int i = 0; i < work.size(); i++) {
                if (due.isDue(i) && !failures.containsKey(i)) {
                    try {
                        more |= work.get(i).turn(engine);
                    } catch (TryLaterException busy) {
                        throw busy; // The others would wait as long, in vain.
                    } catch (RuntimeException failure) {
                        failures.put(i, failure);
                    }
                    due = engine.read(this::dueTimes);
                }
            }
        }
        if (!failures.isEmpty()) {
            throw failures.values().iterator().next();
        }
        return due;
    }

    private DueTimes dueTimes(ReadContext context) {
        Optional<TickerSnapshot> snapshot = snapshot(context);
        List<OptionalLong> times = work.stream()
                .map(kind -> snapshot.map(found -> kind.dueAt(context, found)).orElse(OptionalLong.empty()))
                .toList();
        return new DueTimes(context.transaction.now(), times);
    }

    /** Empty on a board whose format has nothing for the ticker. */
    public static Optional<TickerSnapshot> snapshot(ReadContext context) {
        return context.transaction.format() < TickerWork.FORMAT
                ? Optional.empty()
                : Optional.of(TickerSnapshot.read(context.transaction, context.now - WorkerSilence.SILENT_MILLIS));
    }
}
