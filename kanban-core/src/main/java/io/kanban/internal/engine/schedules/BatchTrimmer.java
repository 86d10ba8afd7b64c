package io.kanban.internal.engine.schedules;

import io.kanban.internal.cron.FiringName;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.triggers.TickerWork;
import io.kanban.internal.maintenance.gc.GarbageCollector;
import io.kanban.internal.store.fast.TickerSnapshot;
import io.kanban.internal.store.schedules.FiringDao;
import io.kanban.internal.store.schedules.ScheduleDao;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Removes the batches that a schedule's {@code keep} no longer covers, as {@code gc} would. It has work after each
 * firing starts. Logs are deleted after the commit, which is why this is not one transaction.
 */
public final class BatchTrimmer implements TickerWork {
    private static final long RETRY_MILLIS = 10_000;
    private static final int PAGE = 50;

    /** @param retryAt when the schedule is trimmed again unless this trim finishes and finds nothing left to wait for */
    private record Trim(String schedule, int keep, long retryAt) {}

    @Override
    public OptionalLong dueAt(ReadContext context, TickerSnapshot snapshot) {
        return snapshot.trimAt();
    }

    @Override
    public boolean turn(Engine engine) {
        Optional<Trim> taken = engine.write(BatchTrimmer::take);
        taken.ifPresent(trim -> trim(engine, trim));
        return taken.isPresent();
    }

    private static Optional<Trim> take(WriteContext write) {
        if (write.transaction.format() < FORMAT) {
            return Optional.empty();
        }
        ScheduleFirer.lock(write);
        Optional<Trim> trim = schedules(write)
                .firstToTrim(write.now)
                .map(row -> new Trim(
                        row.name, Objects.requireNonNullElse(row.keep, Integer.MAX_VALUE), write.now + RETRY_MILLIS));
        trim.ifPresent(taken -> schedules(write).setTrimAt(taken.schedule(), taken.retryAt()));
        return trim;
    }

    private static void trim(Engine engine, Trim trim) {
        String lowest = FiringName.lowest(trim.schedule());
        String oldestKept = engine.read(context -> firings(context)
                .startedFromNewest(lowest, FiringName.highest(trim.schedule()), trim.keep() - 1)
                .orElse(lowest));
        // Asked first, so that a batch that ends during the removal is not forgotten.
        boolean mayYetSucceed = engine.read(
                context -> firings(context).active(lowest, oldestKept).isPresent());
        boolean left = removeSome(engine, lowest, oldestKept);
        if (left || !mayYetSucceed) {
            engine.write(write -> {
                ScheduleFirer.lock(write);
                return schedules(write).replaceTrimAt(trim.schedule(), trim.retryAt(), left ? write.now : null);
            });
        }
    }

    /** Returns whether there may be more. It stops after one page of removals, to let due schedules fire. */
    private static boolean removeSome(Engine engine, String after, String before) {
        for (String cursor = after; ; ) {
            String from = cursor;
            List<String> page = engine.read(context -> firings(context).succeeded(from, before, PAGE));
            if (page.isEmpty()) {
                return false;
            }
            GarbageCollector collector =
                    new GarbageCollector(engine.store(), engine.actor(), Duration.ZERO, false, id -> false);
            collector.collectBatches(page);
            if (page.size() < PAGE || collector.removedAny()) {
                return page.size() == PAGE;
            }
            cursor = page.get(PAGE - 1);
        }
    }

    private static ScheduleDao schedules(ReadContext context) {
        return context.transaction.dao(ScheduleDao.class);
    }

    private static FiringDao firings(ReadContext context) {
        return context.transaction.dao(FiringDao.class);
    }
}
