package io.kanban.internal.maintenance.search;

import io.kanban.internal.maintenance.gc.GarbageCollector;
import io.kanban.internal.maintenance.search.EventLogDao.LoggedEvent;
import io.kanban.internal.maintenance.search.IndexDao.Progress;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.DynamicRows;
import io.kanban.internal.maintenance.support.KeySlices;
import io.kanban.internal.maintenance.support.PragmaDao;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Brings a search index up to date with its board: first by reading every task, and from then on by following the
 * events. The index itself records how far this has got, after each short transaction. So several processes can share
 * the work, and little is lost if one is killed.
 */
final class IndexUpdater {
    /** Release 1 updates and searches any index of this version, with the tokenizer that the index itself names. */
    private static final int VERSION = 1;

    private static final int STEP = 5_000;
    private static final long SCANNED_ALL = Long.MAX_VALUE;

    private final Store store;
    private final SideDatabase index;

    IndexUpdater(Store store, SideDatabase index) {
        this.store = store;
        this.index = index;
    }

    /** Returns once the index reflects every change that was committed before the call. */
    void catchUp() {
        Progress target = store.read(IndexUpdater::currentPosition);
        boolean current = index.call(this::usableProgress)
                .filter(at -> reaches(at, target))
                .isPresent();
        while (!current) {
            current = reaches(index.write(this::step), target);
        }
    }

    /** Empties the index, so that the next catch-up builds it afresh. */
    Progress reset(Handle handle) {
        handle.execute("DROP TABLE IF EXISTS documents");
        handle.execute("DROP TABLE IF EXISTS progress");
        handle.execute(IndexDao.CREATE_DOCUMENTS);
        handle.execute("CREATE TABLE progress (board_id, event, event_at, scanned)");
        handle.execute("PRAGMA user_version = " + VERSION);
        return save(handle, store.read(IndexUpdater::currentPosition));
    }

    private static boolean reaches(Progress progress, Progress target) {
        return progress.scanned() == SCANNED_ALL && progress.event() >= target.event();
    }

    private static Progress currentPosition(Transaction board) {
        String id = board.dao(BoardDao.class).boardId().orElse("");
        return board.dao(EventLogDao.class)
                .newest(board.dialect().eventHorizon())
                .map(event -> new Progress(id, event.id(), event.at(), 0))
                .orElse(new Progress(id, 0, 0, 0));
    }

    /** Empty for an index that is new, of another release, or of another board or history. */
    private Optional<Progress> usableProgress(Handle handle) {
        IndexDao documents = handle.attach(IndexDao.class);
        if (handle.attach(PragmaDao.class).userVersion() != VERSION || !documents.hasTable(IndexDao.CREATE_DOCUMENTS)) {
            return Optional.empty();
        }
        return documents.progress().filter(stored -> store.read(board -> belongs(stored, board)));
    }

    private static boolean belongs(Progress stored, Transaction board) {
        BoardDao rows = board.dao(BoardDao.class);
        return rows.boardId().equals(Optional.of(stored.boardId()))
                && stored.event() <= rows.lastEventId()
                && !board.dao(EventLogDao.class).hasOtherEvent(stored.event(), stored.eventAt());
    }

    private Progress step(Handle handle) {
        Progress from = usableProgress(handle).orElseGet(() -> reset(handle));
        if (from.scanned() != SCANNED_ALL) {
            List<Long> ids = store.read(board -> board.dao(BoardDao.class).taskIdsAfter(from.scanned(), STEP));
            refresh(handle, ids);
            long scanned = ids.size() < STEP ? SCANNED_ALL : ids.get(STEP - 1);
            return save(handle, new Progress(from.boardId(), from.event(), from.eventAt(), scanned));
        }
        List<LoggedEvent> changes = store.read(board -> board.dao(EventLogDao.class)
                .between(from.event(), board.dialect().eventHorizon(), STEP));
        if (changes.isEmpty()) {
            return from;
        }
        // Any event of a task may have changed its text: listing the kinds would go stale as releases add to them.
        refresh(handle, changes.stream().map(LoggedEvent::taskId).collect(Collectors.toCollection(TreeSet::new)));
        if (changes.stream().anyMatch(change -> change.kind().equals(GarbageCollector.EVENT))) {
            forgetRemovedTasks(handle);
        }
        LoggedEvent last = changes.get(changes.size() - 1);
        return save(handle, new Progress(from.boardId(), last.id(), last.at(), SCANNED_ALL));
    }

    private void refresh(Handle handle, Collection<Long> ids) {
        for (List<Long> group : store.read(board -> TaskTextReader.groups(board, ids))) {
            List<@Nullable Object[]> rows = new ArrayList<>();
            for (IndexDao.Document document : store.read(board -> TaskTextReader.read(board, group))) {
                rows.add(new Object[] {document.id(), document.title(), document.names(), document.text()});
            }
            DynamicRows.insert(
                    handle, "INSERT OR REPLACE INTO documents", List.of("rowid", "title", "names", "text"), rows);
        }
    }

    private void forgetRemovedTasks(Handle handle) {
        IndexDao documents = handle.attach(IndexDao.class);
        for (long after = 0; ; ) {
            List<Long> ids = documents.idsAfter(after, STEP);
            if (ids.isEmpty()) {
                break;
            }
            Set<Long> removed = new HashSet<>(ids);
            store.read(board -> KeySlices.query(ids, board.dao(BoardDao.class)::existingTasks))
                    .forEach(removed::remove);
            KeySlices.of(new TreeSet<>(removed)).forEach(documents::delete);
            after = ids.get(ids.size() - 1);
        }
        documents.optimize();
    }

    private static Progress save(Handle handle, Progress progress) {
        handle.attach(IndexDao.class).save(progress);
        return progress;
    }
}
