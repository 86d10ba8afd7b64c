package io.kanban.internal.store.dao;

import io.kanban.Rate;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.LaneColumns;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.GroupTable;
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
        transaction.dialect().lock(Limiters.lane(name));
        int format = transaction.format();
        return transaction
                .handle()
                .createQuery("SELECT " + LaneColumns.of(format) + " FROM lanes WHERE name = :name")
                .bind("name", name)
                .map((row, context) -> LaneColumns.read(row, format))
                .findOne();
    }

    public void save(LaneRow lane) {
        lanes.delete(lane.name);
        lanes.insert(lane, FlatJson.array(lane.command));
        if (lane.hasWorkDefaults()) {
            lanes.setWorkDefaults(lane, NameList.encode(lane.copy), FlatJson.object(lane.env));
        }
        if (lane.hasNewerLimits()) {
            Rate rate = lane.rate;
            lanes.setNewerLimits(
                    lane,
                    rate == null ? null : rate.runs(),
                    rate == null ? null : rate.period().toMillis());
        }
        announce(lane.name, !lane.command.isEmpty());
    }

    public void delete(String name) {
        lanes.delete(name);
        announce(name, false);
    }

    private void announce(String name, boolean hasCommand) {
        if (transaction.format() >= 2) {
            new GroupTable(transaction).followLane(name, hasCommand);
        }
        // The stamp is random, because a count could come round again after a rollback or a restore.
        long stamp = ThreadLocalRandom.current().nextLong();
        lanes.setStamp(stamp);
        transaction.lanesChanged(stamp);
    }
}
