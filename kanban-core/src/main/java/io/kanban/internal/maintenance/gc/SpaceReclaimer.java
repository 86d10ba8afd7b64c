package io.kanban.internal.maintenance.gc;

import io.kanban.TryLaterException;
import io.kanban.internal.maintenance.support.LiveDatabase;
import io.kanban.internal.maintenance.support.PlainStatement;
import io.kanban.internal.maintenance.support.PragmaDao;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Shrinks a file board after tasks were removed, and makes sure that their text is no longer anywhere in its files.
 */
public final class SpaceReclaimer {
    /** The largest database that is rewritten unasked: up to here, that is still a short transaction. */
    private static final long QUICKLY_REWRITTEN = 64 << 20;

    private static final int PAGES_AT_ONCE = 1024;

    /** A checkpoint holds writers back while it waits for readers, so it waits briefly and often. */
    private static final Duration CHECKPOINT_WAIT = Duration.ofMillis(200);

    private final Store store;
    private final BoardFiles files;
    private final Duration patience;

    public SpaceReclaimer(Store store, Duration patience) {
        this.store = store;
        this.files = new BoardFiles(store.boardLocation().stateDirectory());
        this.patience = patience;
    }

    /** The database's size, counting what is still in the WAL. */
    public long bytes() {
        return store.read(board -> board.dao(PragmaDao.class).number("page_count")
                * board.dao(PragmaDao.class).number("page_size"));
    }

    /** Shrinks the file in short transactions. Returns whether there was anything to give back. */
    public boolean release() {
        long free = store.read(board -> board.dao(PragmaDao.class).freePages());
        for (long left = free; left > 0; left -= PAGES_AT_ONCE) {
            store.write(board ->
                    PlainStatement.runToEnd(board.handle(), "PRAGMA incremental_vacuum(" + PAGES_AT_ONCE + ")"));
        }
        return free > 0;
    }

    /** Does what can be done without holding writers up. Returns whether no removed text is left. */
    public boolean scrubBriefly() {
        try {
            boolean small = bytes() <= QUICKLY_REWRITTEN;
            if (small) {
                rewrite();
            }
            emptyWal();
            return small;
        } catch (TryLaterException busyOrFull) {
            return false;
        }
    }

    /**
     * Deleted rows are zeroed, but SQLite leaves stale copies of rows that it once moved in the unused middle of pages.
     * Only writing every page afresh removes those.
     */
    public void rewrite() {
        try (LiveDatabase live = new LiveDatabase(files, patience)) {
            live.requireSound();
            live.call(handle -> PlainStatement.runToEnd(handle, "VACUUM"));
            live.requireSound();
        }
    }

    /** The WAL holds earlier versions of pages, and the database its old pages, until this has succeeded. */
    public void emptyWal() {
        long start = System.nanoTime();
        try (LiveDatabase live = new LiveDatabase(files, patience)) {
            live.requireSound();
            live.call(handle -> PlainStatement.runToEnd(handle, "PRAGMA busy_timeout = " + CHECKPOINT_WAIT.toMillis()));
            while (live.call(handle -> handle.attach(PragmaDao.class).checkpointIsBlocked())) {
                if (System.nanoTime() - start > patience.toNanos()
                        || Thread.currentThread().isInterrupted()) {
                    throw new TryLaterException(
                            "busy",
                            "a long read keeps the WAL from being emptied, so removed text stays in the board's files",
                            "Try again once it has ended; `" + files.command("doctor") + "` names the holders.");
                }
                LockSupport.parkNanos(CHECKPOINT_WAIT.toNanos());
            }
        }
    }
}
