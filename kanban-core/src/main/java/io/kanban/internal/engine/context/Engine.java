package io.kanban.internal.engine.context;

import io.kanban.internal.maintenance.upgrade.Upgrader;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.process.Processes;
import io.kanban.internal.store.MergeableWrite;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.LaneTable;
import io.kanban.internal.store.overview.LargeSets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs use cases in transactions, on behalf of one actor. */
public final class Engine {
    private static final long PROBE_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Store store;
    private final String actor;
    private final String hostName;
    private final AtomicReference<LaneTable.@Nullable Snapshot> laneCache;
    private final AtomicLong lastProbe;
    private final ClockStepRepair clockStepRepair;
    private final OutageMemory outages;
    private final HoldCache dispatchersCache;
    private final HoldCache claimersCache;
    private final Consumer<WriteContext> precondition;
    private final @Nullable LargeSets largeSets;
    private final Runnable upgradeCheck;

    /** @param ownClock whether the program has given the board a clock, in place of the machine's or the server's */
    public Engine(Store store, String actor, boolean ownClock) {
        this.store = store;
        this.actor = actor;
        hostName = Processes.hostName();
        laneCache = new AtomicReference<>();
        lastProbe = new AtomicLong(System.nanoTime() - PROBE_INTERVAL_NANOS);
        clockStepRepair = new ClockStepRepair(ownClock);
        outages = new OutageMemory();
        dispatchersCache = new HoldCache();
        claimersCache = new HoldCache();
        precondition = write -> {};
        largeSets = null;
        upgradeCheck = () -> {};
    }

    private Engine(
            Engine shared,
            String actor,
            Consumer<WriteContext> precondition,
            @Nullable LargeSets largeSets,
            Runnable upgradeCheck) {
        this.upgradeCheck = upgradeCheck;
        this.largeSets = largeSets;
        this.precondition = precondition;
        this.actor = actor;
        store = shared.store;
        hostName = shared.hostName;
        laneCache = shared.laneCache;
        lastProbe = shared.lastProbe;
        clockStepRepair = shared.clockStepRepair;
        outages = shared.outages;
        dispatchersCache = shared.dispatchersCache;
        claimersCache = shared.claimersCache;
    }

    public Engine actingAs(String other) {
        return new Engine(this, other, precondition, largeSets, upgradeCheck);
    }

    /** An engine that begins each write with the check, which throws to refuse it. */
    public Engine requiring(Consumer<WriteContext> check) {
        return new Engine(this, actor, precondition.andThen(check), largeSets, upgradeCheck);
    }

    /** An engine that runs the check before a write upgrades the board. It throws to prevent that. */
    public Engine beforeUpgrade(Runnable check) {
        return new Engine(this, actor, precondition, largeSets, check);
    }

    /** See {@link io.kanban.internal.spi.BoardInternals#forViews}. */
    public Engine forViews() {
        return new Engine(this, actor, precondition, new LargeSets(), upgradeCheck);
    }

    /** Null unless this engine is for views. */
    @Nullable
    LargeSets largeSets() {
        return largeSets;
    }

    public <T> T read(Function<ReadContext, T> useCase) {
        return outages.watch(() -> store.read(transaction -> useCase.apply(new ReadContext(this, transaction))));
    }

    public <T> T write(Function<WriteContext, T> useCase) {
        return upgradingIfNeeded(lockTime -> store.write(transaction -> run(transaction, lockTime, useCase)));
    }

    /** A write that callers of the same kind, at the same time, may share. The use case answers each input in turn. */
    public <I, R> R writeMerging(Object kind, I input, BiFunction<WriteContext, List<I>, List<R>> useCase) {
        return upgradingIfNeeded(lockTime -> store.write(new MergeableWrite<I, R>(
                List.of(actor, precondition, kind),
                input,
                (transaction, inputs) -> run(transaction, lockTime, write -> useCase.apply(write, inputs)))));
    }

    private <T> T upgradingIfNeeded(Function<LockTime, T> write) {
        try {
            return timed(write);
        } catch (FormatNeeded needed) {
            upgradeCheck.run();
            new Upgrader(store).upgradeFor(needed.purpose(), actor);
        }
        try {
            return timed(write);
        } catch (FormatNeeded restoredMeanwhile) {
            throw restoredMeanwhile.refusal();
        }
    }

    private <T> T timed(Function<LockTime, T> write) {
        LockTime lockTime = new LockTime();
        return outages.watch(() -> lockTime.write(() -> write.apply(lockTime)));
    }

    private <T> T run(Transaction transaction, LockTime lockTime, Function<WriteContext, T> useCase) {
        long beganAt = System.nanoTime();
        WriteContext write = new WriteContext(this, transaction, lockTime);
        clockStepRepair.observe(write.now);
        precondition.accept(write);
        T result = useCase.apply(write);
        write.flush();
        LockTime.giveBack(write, beganAt);
        return result;
    }

    /** Runs a write for its answer, and rolls it back. */
    public <T> T rehearse(Function<WriteContext, T> useCase) {
        AtomicReference<@Nullable T> answer = new AtomicReference<>();
        try {
            return write(write -> {
                try {
                    answer.set(useCase.apply(write));
                } catch (FormatNeeded needed) {
                    throw needed.refusal(); // A dry run must not change the board.
                }
                throw new RehearsalOver();
            });
        } catch (RehearsalOver expected) {
            return Objects.requireNonNull(answer.get());
        }
    }

    /** A context for a transaction that belongs to the caller. */
    public ReadContext contextOf(Transaction transaction) {
        return new ReadContext(this, transaction);
    }

    /** Like {@link #contextOf}, with the cached lane settings and no statement. Empty if they are not the transaction's. */
    public Optional<ReadContext> withKnownLanes(Transaction transaction) {
        LaneTable.Snapshot cached = laneCache.get();
        return cached != null && cached.stamp() == transaction.lanesStamp()
                ? Optional.of(new ReadContext(this, transaction, cached.lanes()))
                : Optional.empty();
    }

    Map<String, LaneRow> lanes(Transaction transaction) {
        LaneTable.Snapshot cached = laneCache.get();
        if (cached == null || cached.stamp() != transaction.lanesStamp()) {
            cached = new LaneTable(transaction).readAll();
            laneCache.set(cached);
        }
        return cached.lanes();
    }

    /** Whether this process could not use the board a moment ago, during this write's own wait or before it. */
    public boolean followsOutage(WriteContext write) {
        return outages.isRecent() || write.lockTime.nanosSinceAsked() >= OutageMemory.SLOW_NANOS;
    }

    /** Paces the probing of claimers' processes, which costs too much for every claim. */
    public boolean probeIsDue() {
        long last = lastProbe.get();
        long now = System.nanoTime();
        return now - last >= PROBE_INTERVAL_NANOS && lastProbe.compareAndSet(last, now);
    }

    public ClockStepRepair clockStepRepair() {
        return clockStepRepair;
    }

    public HoldCache lingeringCache(boolean forDispatcher) {
        return forDispatcher ? dispatchersCache : claimersCache;
    }

    public Store store() {
        return store;
    }

    public String actor() {
        return actor;
    }

    public String hostName() {
        return hostName;
    }

    private static final class RehearsalOver extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
