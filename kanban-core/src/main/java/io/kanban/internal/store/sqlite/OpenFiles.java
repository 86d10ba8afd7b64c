package io.kanban.internal.store.sqlite;

import io.kanban.BoardDamagedException;
import io.kanban.KanbanException;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.Handles;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.DetectedDamage;
import io.kanban.internal.store.sqlite.files.FileIntegrityGuard;
import io.kanban.internal.store.sqlite.files.OpenLock;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import io.kanban.internal.store.sqlite.files.WriterQueue;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/**
 * Everything that this process has open of one board, shared by all of its stores: connections, file descriptors and
 * locks. POSIX locks belong to the whole process, and closing any descriptor of a file drops all of the process's locks
 * on that file. So this one object counts the connections, and closes its own descriptors only after the last.
 */
public final class OpenFiles {
    private static final Map<Path, OpenFiles> BOARDS = new HashMap<>();
    private static final int MOST_IDLE = 8;

    private final BoardFiles files;
    private final File quarantineMarker;
    private final FileIntegrityGuard guard;
    private final OpenLock gate;
    private final WriterQueue writers;
    private final Deque<BoardConnection> idle = new ArrayDeque<>();

    /** Guarded by {@link #BOARDS}. */
    private int users;

    /** Connections that are open, or about to be. */
    private int connections;

    /**
     * Connections that have not read yet, and so hold no lock. No other is closed meanwhile: as the last with a lock it
     * would remove the sidecars, which the guard would then report as deleted.
     */
    private int opening;

    private final Deque<BoardConnection> closing = new ArrayDeque<>();

    /** The open connections are on files that must no longer be used. */
    private boolean retiring;

    private boolean offline;
    private @Nullable Handles handles;

    /** Closed last on a damaged board: a last writable connection would checkpoint into it and delete the WAL. */
    private @Nullable BoardConnection lastOut;

    private OpenFiles(BoardFiles files) {
        this.files = files;
        this.quarantineMarker = files.quarantine().toFile();
        this.guard = new FileIntegrityGuard(files);
        this.gate = new OpenLock(files.openLock());
        this.writers = new WriterQueue(files.writeLock());
    }

    /** Each call needs its {@link #leave}. */
    static OpenFiles join(BoardFiles files) {
        Path real;
        try {
            real = files.directory().toRealPath();
        } catch (IOException failed) {
            files.requireBoard();
            throw SqliteErrors.of(files, failed);
        }
        OpenFiles open;
        synchronized (BOARDS) {
            open = BOARDS.get(real);
            if (open == null) {
                open = new OpenFiles(new BoardFiles(real));
                BOARDS.put(real, open);
            }
            open.users++;
        }
        open.retireIfDisplaced();
        return open;
    }

    /** The caller has given back every connection that it took. */
    void leave() {
        synchronized (BOARDS) {
            if (--users == 0) {
                retire();
                BOARDS.remove(files.directory());
            }
        }
    }

    BoardFiles files() {
        return files;
    }

    /** The stores on one board share their connections, and so their Jdbi too. */
    synchronized Handles handles() {
        if (handles == null) {
            handles = new Handles();
        }
        return handles;
    }

    FileIntegrityGuard guard() {
        return guard;
    }

    WriterQueue writers() {
        return writers;
    }

    /** Writers take from one end and readers from the other, so that the writing connection keeps its page cache. */
    synchronized @Nullable BoardConnection takeIdle(boolean forWriting) {
        return forWriting ? idle.pollFirst() : idle.pollLast();
    }

    synchronized void giveBack(BoardConnection connection, boolean afterWriting) {
        if (retiring || offline || !connection.isReusable() || (idle.size() >= MOST_IDLE && !afterWriting)) {
            disconnect(connection);
        } else if (afterWriting) {
            idle.addFirst(connection);
        } else {
            idle.addLast(connection);
        }
    }

    /**
     * Opens a connection that has read nothing yet. It must go to {@link #giveBack} or {@link #disconnect}, and {@link #doneOpening} must follow its first read or its disconnection.
     *
     * @param forCare whether it may join connections that are on damaged files
     */
    BoardConnection connect(boolean readOnly, boolean forCare, Deadline deadline) {
        while (!reserve(forCare)) {
            if (!deadline.pause()) {
                throw SqliteErrors.busy(files, deadline.patience(), null);
            }
        }
        boolean connected = false;
        try {
            String displaced = guard.displacedFile();
            if (displaced != null) {
                throw new DetectedDamage(displaced);
            }
            files.requireDatabase();
            BoardConnection connection = BoardConnection.open(files.database(), readOnly, deadline.millisLeft());
            connected = true;
            return connection;
        } finally {
            if (!connected) {
                cancelOpening();
            }
        }
    }

    synchronized void doneOpening() {
        opening--;
        closeWaiting();
    }

    synchronized void disconnect(BoardConnection connection) {
        closing.add(connection);
        closeWaiting();
    }

    /** Throws if any process has found damage, after letting go of the files so that they can be repaired. */
    void refuseIfQuarantined() {
        if (quarantineMarker.exists()) {
            throw quarantine(Quarantine.reason(files).orElse("damage was found"), null, false);
        }
    }

    synchronized void quarantine(String reason) {
        keepEvidence(reason, true);
        retire();
    }

    /** The error to show for a failure, raising the quarantine if it means damage. A body's own error is unchanged. */
    RuntimeException explain(RuntimeException failure, Deadline deadline) {
        if (!(failure instanceof JdbiException || failure instanceof DetectedDamage)) {
            return failure;
        }
        KanbanException error;
        boolean fileError =
                SqliteErrors.isFileError(failure) || SqliteErrors.is(failure, SQLiteErrorCode.SQLITE_READONLY);
        String displaced = fileError || SqliteErrors.isDamage(failure) ? guard.displacedFile() : null;
        if (displaced != null || failure instanceof DetectedDamage || SqliteErrors.isDamage(failure)) {
            error = quarantine(displaced != null ? displaced : SqliteErrors.describe(failure), failure, true);
        } else {
            error = SqliteErrors.of(files, deadline.patience(), failure);
        }
        for (Throwable suppressed : failure.getSuppressed()) {
            error.addSuppressed(suppressed);
        }
        return error;
    }

    /** Closes this process's connections and bars all new ones. Returns false if another process has one. */
    synchronized boolean tryGoOffline() {
        if (offline) {
            return false;
        }
        retire();
        try {
            offline = connections == 0 && gate.tryEnter(true);
            return offline;
        } catch (IOException failed) {
            throw SqliteErrors.of(files, failed);
        }
    }

    synchronized boolean hasConnections() {
        return connections > 0;
    }

    synchronized void goOnline() {
        offline = false;
        gate.leave();
    }

    private synchronized KanbanException quarantine(String reason, @Nullable Throwable cause, boolean raise) {
        if (gate.isDisplaced() && guard.displacedDatabase() != null) {
            // Whatever is at this path now is another board, and not to blame.
            retire();
            return new BoardDamagedException(
                    "board_removed", "the board at " + files.directory() + " was removed while in use", null, cause);
        }
        keepEvidence(reason, raise);
        retire();
        return Quarantine.error(files, reason, cause);
    }

    private void keepEvidence(String reason, boolean raise) {
        Quarantine.record(files, guard, raise ? reason : null);
        if (connections == 0) {
            guard.release();
        }
    }

    private synchronized void retireIfDisplaced() {
        if (gate.isDisplaced()) {
            retire();
        }
    }

    private synchronized void retire() {
        retiring = connections > 0;
        while (!idle.isEmpty()) {
            disconnect(idle.remove());
        }
    }

    private synchronized boolean reserve(boolean forCare) {
        try {
            if (offline || (retiring && !forCare) || (connections == 0 && !gate.tryEnter(false))) {
                return false;
            }
        } catch (IOException failed) {
            files.requireBoard();
            throw SqliteErrors.of(files, failed);
        }
        connections++;
        opening++;
        return true;
    }

    private synchronized void cancelOpening() {
        doneOpening();
        unreserve();
    }

    private void closeWaiting() {
        while (opening == 0 && !closing.isEmpty()) {
            if (lastOut == null && quarantineMarker.exists()) {
                lastOut = BoardConnection.openWitness(files, guard);
            }
            closing.remove().close();
            unreserve();
        }
    }

    private void unreserve() {
        if (--connections > 0) {
            return;
        }
        if (lastOut != null) {
            lastOut.close();
            lastOut = null;
        }
        guard.release();
        writers.closeFile();
        gate.leave();
        retiring = false;
    }

    /** Puts a board in quarantine, and copies the files as evidence. If it is there already, nothing more is kept. */
    public static void raiseQuarantine(BoardFiles files, String reason) {
        OpenFiles open = join(files);
        try {
            open.quarantine(reason);
        } finally {
            open.leave();
        }
    }
}
