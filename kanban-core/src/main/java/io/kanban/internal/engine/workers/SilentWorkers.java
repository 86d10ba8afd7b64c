package io.kanban.internal.engine.workers;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.runs.LostRunReclaimer;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.rules.WorkerSilence;
import io.kanban.internal.store.fast.WorkerTable;
import io.kanban.internal.store.workers.WorkerDao;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.List;

/**
 * Checks on the library workers that give no sign of life, and frees their tasks by the rules of {@link WorkerSilence}.
 * The count is kept on the board, so every claimer and every ticker adds to it.
 */
public final class SilentWorkers {
    private SilentWorkers() {}

    public static void check(WriteContext write) {
        WorkerDao workers = write.transaction.dao(WorkerDao.class);
        for (WorkerDao.Listing worker :
                workers.lockDue(write.now, write.transaction.dialect().forUpdateSkipLocked())) {
            long missed = WorkerSilence.missedAfterCheck(worker.missedMillis(), worker.checkAt(), write.now);
            long silence = write.now - worker.seenAt();
            if (WorkerSilence.hasVanished(missed)) {
                String error = "worker " + worker.name() + " on " + worker.host() + " gave no sign of life for "
                        + Durations.roughly(Duration.ofMillis(silence));
                LostRunReclaimer.expire(write, heldBy(write, worker.id()), error);
            }
            // A worker that holds nothing loses nothing by a mistake: its next sign of life lists it again.
            if (silence >= WorkerSilence.LEAST_MILLIS
                    && heldBy(write, worker.id()).isEmpty()) {
                new WorkerTable(write.transaction).delete(worker.id());
            } else {
                workers.recordCheck(worker.id(), write.now + WorkerSilence.CHECK_MILLIS, missed);
            }
        }
    }

    static List<RunRow> heldBy(ReadContext context, String workerId) {
        return context.runs.holding().stream()
                .filter(run -> workerId.equals(run.claimer))
                .toList();
    }
}
