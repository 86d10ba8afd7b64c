package io.kanban.internal.store.fast;

import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.workers.WorkerDao;

/** Lists and unlists library workers. A worker's first claim waits for that, so it must not have to set up a DAO. */
public final class WorkerTable {
    private final Sql sql;

    public WorkerTable(Transaction transaction) {
        sql = Sql.of(transaction);
    }

    public boolean any() {
        return sql.number("SELECT 1 FROM workers LIMIT 1") != 0;
    }

    /** If the worker is listed already, only its sign of life is recorded. */
    public void save(WorkerDao.Listing worker) {
        sql.update(
                "INSERT INTO workers (" + WorkerDao.COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                        + " ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, check_at = excluded.check_at,"
                        + " missed_ms = excluded.missed_ms",
                worker.id(),
                worker.name(),
                worker.host(),
                worker.process(),
                worker.concurrency(),
                NameList.encode(worker.lanes()),
                NameList.encode(worker.types()),
                worker.untyped(),
                worker.startedAt(),
                worker.seenAt(),
                worker.checkAt(),
                worker.missedMillis());
    }

    public void delete(String id) {
        sql.update("DELETE FROM workers WHERE id = ?", id);
    }
}
