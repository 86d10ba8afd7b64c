package io.kanban.internal.engine.triggers;

import io.kanban.TryLaterException;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.spi.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Works through a list of {@link TickerWork}. It takes the write lock only after a read has found something due. */
public final class BoardTicker implements Ticker {
    private static final Pace IN_USE = new Pace(50, 1_000);
    private static final Pace UNUSED = new Pace(200, 5_000);
    /** Keeps the thread from spinning if something stays due although a step has just been taken. */
    private static final long OVERDUE_PAUSE_MILLIS = 10;

    private final Engine engine;
    private final List<TickerWork> work;

    /**
     * How often the board is read while nothing is due.
     *
     * @param restMillis the least time between two reads, however many commits there are
     * @param pollMillis the most. A wake-up can be lost, and a sleep does not notice that the clock has been set, or
     *     that the machine was suspended.
     */
    private record Pace(long restMillis, long pollMillis) {}

    /** What one read found: the board's time, and each kind of work's {@link TickerWork#dueAt}. */
    private record DueTimes(long now, List<OptionalLong> times) {
        boolean isDue(int index) {
            return times.get(index).orElse(TickerWork.NEVER) <= now;
        }

        long earliest() {
            return times.stream().flatMapToLong(OptionalLong::stream).min().orElse(TickerWork.NEVER);
        }

        Pace pace() {
            return times.stream().anyMatch(OptionalLong::isPresent) ? IN_USE : UNUSED;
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
            DueTimes due = doWhatIsDue(goOn);
            // On a busy board hooks always have new events to see, and each look at them ends in a commit.
            long overdue = due.earliest() == TickerWork.NOW ? due.pace().restMillis() : OVERDUE_PAUSE_MILLIS;
            long untilDue = due.earliest() > due.now() ? due.earliest() - due.now() : overdue;
            long wait = Math.min(untilDue, due.pace().pollMillis());
            long rest = Math.min(wait, due.pace().restMillis());
            TimeUnit.MILLISECONDS.sleep(rest);
            changes.await(Duration.ofMillis(wait - rest));
        }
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
        List<OptionalLong> times = work.stream()
                .map(kind -> hasTables(context) ? kind.dueAt(context) : OptionalLong.empty())
                .toList();
        return new DueTimes(context.transaction.now(), times);
    }

    private static boolean hasTables(ReadContext context) {
        return context.transaction.format() >= TickerWork.FORMAT;
    }
}
