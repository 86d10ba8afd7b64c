package io.kanban.internal.store.sqlite;

import io.kanban.internal.files.FileSync;
import io.kanban.internal.files.OwnerOnly;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.store.sqlite.files.ShmLocks;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import io.kanban.internal.store.sqlite.files.WalSupport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/**
 * Creates a board. The database is built under another name and then renamed, so a crash or a rival never sees half of
 * one, and an empty {@code board.db} can only mean damage.
 */
final class BoardCreator {
    private static final String DRAFT = "board.db.new";

    private final BoardFiles files;
    private final OpenSettings settings;
    private final WalSupport host;

    BoardCreator(BoardFiles files, OpenSettings settings, WalSupport host) {
        this.files = files;
        this.settings = settings;
        this.host = host;
    }

    void createIfMissing() {
        if (files.exists()) {
            return;
        }
        files.refuseOthersFolders();
        try {
            makeDirectory();
            buildOnce();
        } catch (IOException failed) {
            throw SqliteErrors.of(files, failed);
        } catch (SqlFailure failed) {
            throw SqliteErrors.of(files, settings.patience(), failed);
        }
    }

    /** For a database that has proved to be a board's: its creator may have died before it wrote the marker. */
    void completeIfUnmarked() {
        try {
            if (!files.marker().toFile().exists()) {
                files.complete();
            }
        } catch (IOException failed) {
            throw SqliteErrors.of(files, failed);
        }
    }

    private void makeDirectory() throws IOException {
        Path directory = files.directory();
        Path existing = directory;
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        if (!Files.isDirectory(directory)) {
            BoardFiles.createPrivateDirectory(directory);
        }
        // A directory that holds other things is not ours to close; the board's own files are private anyway.
        String[] entries = directory.toFile().list();
        if (entries != null && entries.length == 0) {
            if (existing.equals(directory)) {
                Files.setPosixFilePermissions(directory, OwnerOnly.DIRECTORY.value());
            }
            files.hideFromGit();
        } else if (files.lastWorkspace() > 0) {
            files.hideFromGit();
        }
        for (; parent != null && parent.startsWith(existing); parent = parent.getParent()) {
            if (Files.isReadable(parent)) {
                FileSync.sync(parent);
            }
        }
    }

    private void buildOnce() throws IOException {
        Deadline deadline = new Deadline(settings.patience());
        OpenFiles open = OpenFiles.join(files);
        try {
            while (!files.exists()) {
                if (open.tryGoOffline()) {
                    try {
                        if (!files.exists()) {
                            build();
                            files.complete();
                        }
                    } finally {
                        open.goOnline();
                    }
                } else if (!deadline.pause()) {
                    throw SqliteErrors.busy(files, deadline.patience(), null);
                }
            }
        } finally {
            open.leave();
        }
    }

    private void build() throws IOException {
        Path draft = files.directory().resolve(DRAFT);
        // A process that saw an earlier board here being removed may have taken that for damage.
        Quarantine.clear(files);
        removeDraft();
        try {
            String obstacle = writeDraft(draft, !"delete".equals(settings.journalMode()));
            if (obstacle != null && "wal".equals(settings.journalMode())) {
                throw JournalMode.walRefused(files, obstacle);
            }
            if (obstacle != null) {
                // A draft that entered WAL and cannot be read there cannot leave it either.
                removeDraft();
                writeDraft(draft, false);
                settings.notices()
                        .accept("the new board at " + files.directory()
                                + " uses the slower journal mode delete, because " + obstacle);
            }
            FileSync.sync(draft);
            Files.move(draft, files.database(), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            removeDraft();
        }
    }

    /** Returns what stands in the way of WAL, if that was wanted and cannot be had. */
    private @Nullable String writeDraft(Path draft, boolean wal) throws IOException {
        BoardFiles.createPrivateFile(draft);
        BoardConnection connection = BoardConnection.open(draft, false, 0);
        try {
            fill(connection);
            return wal ? enterWal(connection) : null;
        } finally {
            connection.close();
        }
    }

    private void fill(BoardConnection connection) throws IOException {
        connection.run("PRAGMA synchronous = OFF"); // The draft is synced once, whole.
        connection.run("PRAGMA auto_vacuum = INCREMENTAL");
        connection.transactions().beginWrite();
        connection.run("PRAGMA application_id = " + SqliteSchema.APPLICATION_ID);
        Clock clock = settings.clock();
        SqliteSchema.create(
                files, connection, settings.newFormat(), clock != null ? clock.millis() : System.currentTimeMillis());
        connection.run("UPDATE board SET task_id_floor = " + files.lastWorkspace());
        connection.transactions().commit();
    }

    /** Returns why WAL is refused, if it is. An I/O error may pass, and must not decide the mode for good. */
    private @Nullable String enterWal(BoardConnection connection) {
        Optional<String> hazard = host.walHazard(files.directory(), connection.sqliteVersion());
        if (hazard.isPresent()) {
            return hazard.get();
        } else if (ShmLocks.areRefused(files.directory())) {
            return ShmLocks.REFUSED;
        }
        try {
            if (connection.run("PRAGMA journal_mode = WAL").equals("wal")) {
                connection.run("PRAGMA schema_version"); // The first read is what maps and locks the -shm file.
                return null;
            }
        } catch (SqlFailure failed) {
            if (!SqliteErrors.isLockFailure(failed) && !SqliteErrors.is(failed, SQLiteErrorCode.SQLITE_IOERR_SHMMAP)) {
                throw failed;
            }
        }
        return "its file system refuses WAL";
    }

    private void removeDraft() throws IOException {
        for (String suffix : List.of("", "-journal", "-wal", "-shm")) {
            Files.deleteIfExists(files.directory().resolve(DRAFT + suffix));
        }
    }
}
