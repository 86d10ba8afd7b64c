package io.kanban.internal.maintenance.backup;

import io.kanban.BoardUnusableException;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.Restoration;
import io.kanban.TryLaterException;
import io.kanban.internal.files.FileTrees;
import io.kanban.internal.maintenance.doctor.IntegrityChecks;
import io.kanban.internal.maintenance.pages.PageFile;
import io.kanban.internal.maintenance.recover.HighestIds;
import io.kanban.internal.maintenance.support.AttachmentFiles;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.PragmaDao;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.Processes;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import io.kanban.internal.store.sqlite.ExclusiveAccess;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.store.sqlite.files.WalSupport;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * Replaces a file board with a backup. The backup is unpacked and checked in a scratch directory first, so a bad one
 * leaves the board as it was.
 */
public final class Restorer {

    private final BoardFiles board;
    private final OpenSettings settings;
    private final Function<OpenSettings, RestoreEffects> quiescer;
    private final long now;

    private record Restored(
            Instant takenAt,
            long tasks,
            Optional<Path> replaced,
            List<Long> interrupted,
            List<String> pausedLanes,
            long nextTaskId)
            implements Restoration {}

    public Restorer(
            BoardFiles board, OpenSettings settings, Function<OpenSettings, RestoreEffects> quiescer, long now) {
        this.board = board;
        this.settings = settings;
        this.quiescer = quiescer;
        this.now = now;
    }

    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    public Restoration restore(Path source) {
        try {
            requireSource(source);
            // The lock file shows that the folders are those of a board that has lost its database.
            if (!Files.exists(board.boardLocation().dispatcherLock())) {
                board.refuseOthersFolders();
            }
            if (FileOperations.list(FileOperations.createPrivateDirectories(board.directory()))
                    .isEmpty()) {
                board.hideFromGit();
            }
            // The lock allows one restore at a time, so any scratch directory was left by one that was killed.
            try (DispatcherLock lock = DispatcherLock.tryAcquire(
                            board.directory().resolve("restore.lock"), "restore")
                    .orElseThrow(() -> new ConflictException("board_in_use", "another restore is under way", null))) {
                BoardFiles prepared = new BoardFiles(board.directory().resolve(".restoring"));
                FileTrees.delete(prepared.directory());
                try {
                    FileOperations.createPrivateDirectories(prepared.directory());
                    return replace(prepared, unpack(source, prepared));
                } finally {
                    FileTrees.delete(prepared.directory());
                }
            }
        } catch (IOException failed) {
            throw FileOperations.explain("restore " + source, failed);
        } catch (SideDatabase.Failure failed) {
            throw failed.isContent() ? badBackup(source, failed.getMessage()) : failed.explain("restore " + source);
        }
    }

    private void requireSource(Path source) throws IOException {
        if (!Files.isReadable(source)) {
            throw Checks.invalid(
                    "cannot read " + source + ": " + (Files.exists(source) ? "permission denied" : "no such file"));
        }
        if (!Files.isDirectory(source)) {
            if (BackupTrailer.read(source).isEmpty()) {
                throw badBackup(source, "it was not made by `kanban backup`, or its end is cut off");
            }
        } else if (!new BoardFiles(source).exists()) {
            throw badBackup(source, "it is a directory that holds no board");
        } else if (Files.exists(board.directory()) && Files.isSameFile(source, board.directory())) {
            throw badBackup(source, "it is the board itself");
        }
    }

    /** Checks the copy and not the original, so that what is verified is what gets installed. */
    private BackupTrailer unpack(Path source, BoardFiles prepared) throws IOException {
        Path database = prepared.database();
        if (Files.isDirectory(source)) {
            Files.move(
                    new Backups(new BoardFiles(source), settings.patience())
                            .write(prepared.directory().resolve("copy"), now)
                            .file(),
                    database);
        } else {
            try (OutputStream out = Files.newOutputStream(FileOperations.createPrivateFile(database))) {
                Files.copy(source, out);
            }
        }
        Optional<BackupTrailer> trailer = BackupTrailer.read(database);
        if (trailer.isEmpty() || !BackupTrailer.isIntact(database)) {
            throw badBackup(source, "its checksum does not match, so it has changed since it was taken");
        }
        BackupTrailer.remove(database);
        try (SideDatabase copy = SideDatabase.draft(database)) {
            long format = copy.call(handle -> handle.attach(PragmaDao.class).userVersion());
            if (format > Store.FORMAT) {
                throw new BoardUnusableException(
                        "format_too_new",
                        source + " has format " + format + ", which this release does not know",
                        "Upgrade kanban.");
            }
            Optional<String> problem = copy.call(IntegrityChecks::problem);
            if (problem.isPresent()) {
                throw badBackup(source, problem.get());
            }
            copy.write(handle -> AttachmentFiles.unpack(handle, prepared.boardLocation(), null))
                    .forEach(lost -> settings.notices().accept("attachment " + lost + " is not in the backup"));
            copy.pragma("incremental_vacuum");
        }
        return trailer.get();
    }

    private Restoration replace(BoardFiles prepared, BackupTrailer trailer) throws IOException {
        try (ExclusiveAccess offline = ExclusiveAccess.begin(board, "restore")) {
            BoardSwap swap = new BoardSwap(offline.files());
            HighestIds used = highestIds(swap);
            requireNoAttempts(used);
            if (!used.boardId.isEmpty() && !used.boardId.equals(trailer.boardId())) {
                requireEmptyOrDamaged(used);
                settings.notices().accept("the backup is of another board than the one that it replaces");
            }
            long tasks;
            long nextTaskId;
            try (SideDatabase copy = SideDatabase.draft(prepared.database())) {
                nextTaskId = copy.write(handle -> {
                    used.applyTo(handle, "restored", "restore", now);
                    clearTransientTables(handle);
                    BoardDao rows = handle.attach(BoardDao.class);
                    return 1 + Math.max(rows.taskIdFloor(), rows.lastTaskId());
                });
                tasks = copy.call(handle -> handle.attach(BoardDao.class).rowCount("tasks"));
                if (wantsWal(copy, trailer)) {
                    copy.pragma("journal_mode = WAL");
                }
            }
            RestoreEffects effects = quiescer.apply(settings.forDirectory(prepared.directory()));
            if (FileOperations.size(prepared.wal()) > 0) {
                throw new TryLaterException(
                        "io_error", "the restored board could not be written out in full", "Check the disk.");
            }
            Optional<Path> replaced = swap.install(prepared, now);
            return new Restored(
                    Instant.ofEpochMilli(trailer.takenAt()),
                    tasks,
                    replaced,
                    effects.interrupted(),
                    effects.pausedLanes(),
                    nextTaskId);
        }
    }

    /** Their rows describe processes that had the board open when the backup was taken. */
    private static void clearTransientTables(Handle handle) {
        for (Table table : Tables.of(handle.attach(PragmaDao.class).userVersion())) {
            if (table.kind() == Table.Kind.TRANSIENT) {
                handle.execute("DELETE FROM " + table.name());
            }
        }
    }

    private HighestIds highestIds(BoardSwap swap) throws IOException {
        HighestIds used = new HighestIds().readFolders(board.boardLocation());
        FileOperations.numbered(board.boardLocation().attachments()).keySet().forEach(used::seeTask);
        // The evidence has the files that were deleted under a live process.
        List<Path> others = new ArrayList<>(Quarantine.evidence(board).stream().toList());
        if (Quarantine.reason(board).equals(Optional.of(BoardSwap.INTERRUPTED))) {
            others.addAll(swap.replacedBoards());
        }
        for (Path other : others) {
            used.readDatabase(new BoardFiles(other).database());
        }
        return used.readDatabase(board.database());
    }

    /**
     * Refuses to replace a different board that is sound and has tasks. A command that names no board looks for one, and
     * may find another than the one that was lost.
     */
    private void requireEmptyOrDamaged(HighestIds used) {
        if (used.task() > 0 && Quarantine.reason(board).isEmpty()) {
            throw new ConflictException(
                    "other_board",
                    "the backup is of another board than the one at " + board.directory()
                            + ", which has tasks of its own",
                    "Restore into a new directory with --board, or move that board away first.");
        }
    }

    private void requireNoAttempts(HighestIds used) throws IOException {
        Map<Long, String> live = new TreeMap<>();
        used.supervisors.forEach((task, process) -> {
            if (Processes.probe(process) == Liveness.ALIVE) {
                live.put(task, "task " + task + " (pid " + process.pid() + ")");
            }
        });
        LiveAttempts.in(board.boardLocation().runState())
                .forEach(attempt -> live.put(attempt.taskId(), attempt.toString()));
        if (!live.isEmpty()) {
            throw new ConflictException(
                    "attempts_live",
                    "cannot restore while attempts may be running: " + String.join(", ", live.values()),
                    "Wait for them to end, or end them with `" + board.command("stop --kill") + "`.");
        }
    }

    /** The board keeps the mode that it had, or else the backup's, unless WAL is unsafe here. */
    private boolean wantsWal(SideDatabase copy, BackupTrailer trailer) throws IOException {
        if (settings.journalMode() != null) {
            return settings.journalMode().equals("wal");
        }
        String version = copy.call(handle -> handle.attach(PragmaDao.class).sqliteVersion());
        try (PageFile old = new PageFile(board.database())) {
            boolean modeUnknown = old.format() == 0;
            boolean wal = (modeUnknown ? trailer.wal() : !old.usesRollbackJournal())
                    && WalSupport.current()
                            .walHazard(board.directory(), version)
                            .isEmpty();
            if (modeUnknown && wal && board.exists()) {
                settings.notices().accept("the old board's journal mode cannot be read, so the restored one uses wal");
            }
            return wal;
        }
    }

    private static InvalidInputException badBackup(Path source, String why) {
        return new InvalidInputException(
                "bad_backup",
                "cannot restore " + source + ": " + why,
                "The board was not changed. Try another backup.");
    }
}
