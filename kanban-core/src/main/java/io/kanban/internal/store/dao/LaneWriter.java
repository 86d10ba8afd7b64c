package io.kanban.internal.store.dao;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Transaction;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Changes lanes' settings. Every process caches them, so each change also gives the board a new lanes stamp. */
public final class LaneWriter {
    private final Transaction transaction;
    private final LaneDao lanes;

    public LaneWriter(Transaction transaction) {
        this.transaction = transaction;
        lanes = transaction.dao(LaneDao.class);
    }

    /** Locks the lane, and returns a fresh row to change and {@link #save} if the lane has settings. */
    public Optional<LaneRow> lock(String name) {
        transaction.dialect().lock("lane " + name);
        return lanes.find(name);
    }

    public void save(LaneRow lane) {
        delete(lane.name);
        lanes.insert(lane, FlatJson.array(lane.command));
    }

    public void delete(String name) {
        lanes.delete(name);
        // The stamp is random, because a count could come round again after a rollback or a restore.
        long stamp = ThreadLocalRandom.current().nextLong();
        lanes.setStamp(stamp);
        transaction.lanesChanged(stamp);
    }
}
