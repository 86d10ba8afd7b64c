package io.kanban.internal.maintenance.search;

import io.kanban.internal.maintenance.gc.GarbageCollector;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Brings an index up to date with a board. Its progress is in the index and moves in short transactions, so that
 * processes share the work, and one that is killed loses little of it.
 */
final class IndexUpdater {
    /** Release 1 feeds and searches any index of this version, with the tokenizer that the index itself names. */
    private static final int VERSION = 1;

    private static final String DOCUMENTS = "CREATE VIRTUAL TABLE documents USING fts5 (title, names, text,"
            + " tokenize = \"" + SearchTerms.TOKENIZER + "\")";
    private static final int STEP = 5_000;
    private static final long SCANNED_ALL = Long.MAX_VALUE;

    private final Store store;
    private final SideDatabase index;

    /**
     * @param event the last event that the index reflects
     * @param eventAt its time, which tells it from another history's event with that id
     * @param scanned the task up to which the first reading of the board has come
     */
    record Progress(String boardId, long event, long eventAt, long scanned) {}

    private record Change(long id, long taskId, String kind, long at) {}

    IndexUpdater(Store store, SideDatabase index) {
        this.store = store;
        this.index = index;
    }

    /** Returns once the index reflects every change that was committed before the call. */
    void catchUp() {
        Progress target = store.read(IndexUpdater::present);
        boolean current = index.call(this::usableProgress)
                .filter(at -> reaches(at, target))
                .isPresent();
        while (!current) {
            current = reaches(index.write(this::step), target);
        }
    }

    /** Empties the index, so that the next catch-up builds it afresh. */
    Progress reset(Sql sql) {
        sql.update("DROP TABLE IF EXISTS documents");
        sql.update("DROP TABLE IF EXISTS progress");
        sql.update(DOCUMENTS);
        sql.update("CREATE TABLE progress (board_id, event, event_at, scanned)");
        sql.update("PRAGMA user_version = " + VERSION);
        return save(sql, store.read(IndexUpdater::present));
    }

    private static boolean reaches(Progress progress, Progress target) {
        return progress.scanned() == SCANNED_ALL && progress.event() >= target.event();
    }

    private static Progress present(Transaction board) {
        long horizon = board.dialect().eventHorizon(board.sql());
        String id = board.sql()
                .first("SELECT board_id FROM board", row -> row.getString(1))
                .orElse("");
        return board.sql()
                .first(
                        "SELECT id, at FROM events WHERE id <= ? ORDER BY id DESC LIMIT 1",
                        row -> new Progress(id, row.getLong(1), row.getLong(2), 0),
                        horizon)
                .orElse(new Progress(id, 0, 0, 0));
    }

    /** Empty for an index that is new, of another release, or of another board or history. */
    private Optional<Progress> usableProgress(Sql sql) {
        if (sql.number("PRAGMA user_version") != VERSION
                || sql.number("SELECT COUNT(*) FROM sqlite_schema WHERE sql = ?", DOCUMENTS) == 0) {
            return Optional.empty();
        }
        return sql.first(
                        "SELECT board_id, event, event_at, scanned FROM progress",
                        row -> new Progress(row.getString(1), row.getLong(2), row.getLong(3), row.getLong(4)))
                .filter(stored -> store.read(board -> belongs(stored, board.sql())));
    }

    private static boolean belongs(Progress stored, Sql board) {
        return board.number("SELECT COUNT(*) FROM board WHERE board_id = ?", stored.boardId()) == 1
                && stored.event() <= board.number("SELECT MAX(id) FROM events")
                && board.number(
                                "SELECT COUNT(*) FROM events WHERE id = ? AND at <> ?",
                                stored.event(),
                                stored.eventAt())
                        == 0;
    }

    private Progress step(Sql sql) {
        Progress from = usableProgress(sql).orElseGet(() -> reset(sql));
        if (from.scanned() != SCANNED_ALL) {
            List<Long> ids = store.read(board -> board.sql()
                    .list(
                            "SELECT id FROM tasks WHERE id > ? ORDER BY id LIMIT " + STEP,
                            row -> row.getLong(1),
                            from.scanned()));
            refresh(sql, ids);
            long scanned = ids.size() < STEP ? SCANNED_ALL : ids.get(STEP - 1);
            return save(sql, new Progress(from.boardId(), from.event(), from.eventAt(), scanned));
        }
        List<Change> changes = store.read(board -> board.sql()
                .list(
                        "SELECT id, task_id, kind, at FROM events WHERE id > ? AND id <= ? ORDER BY id LIMIT " + STEP,
                        row -> new Change(row.getLong(1), row.getLong(2), row.getString(3), row.getLong(4)),
                        from.event(),
                        board.dialect().eventHorizon(board.sql())));
        if (changes.isEmpty()) {
            return from;
        }
        // Any event of a task may have changed its text: listing the kinds would go stale as releases add to them.
        refresh(sql, changes.stream().map(Change::taskId).collect(Collectors.toCollection(TreeSet::new)));
        if (changes.stream().anyMatch(change -> change.kind().equals(GarbageCollector.EVENT))) {
            forgetRemovedTasks(sql);
        }
        Change last = changes.get(changes.size() - 1);
        return save(sql, new Progress(from.boardId(), last.id(), last.at(), SCANNED_ALL));
    }

    private void refresh(Sql sql, Collection<Long> ids) {
        for (List<Long> group : store.read(board -> TaskTextReader.groups(board.sql(), ids))) {
            sql.insert(
                    "INSERT OR REPLACE INTO documents (rowid, title, names, text)",
                    store.read(board -> TaskTextReader.read(board.sql(), group)),
                    "");
        }
    }

    private void forgetRemovedTasks(Sql sql) {
        for (long after = 0; ; ) {
            List<Long> ids = sql.list(
                    "SELECT id FROM documents_docsize WHERE id > ? ORDER BY id LIMIT " + STEP,
                    row -> row.getLong(1),
                    after);
            if (ids.isEmpty()) {
                break;
            }
            Set<Long> removed = new HashSet<>(ids);
            store.read(board -> board.sql().listIn("SELECT id FROM tasks WHERE id IN (?*)", row -> row.getLong(1), ids))
                    .forEach(removed::remove);
            sql.updateIn("DELETE FROM documents WHERE rowid IN (?*)", new TreeSet<>(removed));
            after = ids.get(ids.size() - 1);
        }
        // A deletion only adds markers. The words leave the file when its segments are merged.
        sql.update("INSERT INTO documents (documents) VALUES ('optimize')");
    }

    private static Progress save(Sql sql, Progress progress) {
        sql.update(
                "INSERT OR REPLACE INTO progress (rowid, board_id, event, event_at, scanned) VALUES (1, ?, ?, ?, ?)",
                progress.boardId(),
                progress.event(),
                progress.eventAt(),
                progress.scanned());
        return progress;
    }
}
