package io.kanban.internal.store.sqlite;

import io.kanban.BoardUnusableException;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.DetectedDamage;
import io.kanban.internal.store.sqlite.files.FileHolders;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.store.sqlite.files.ShmLocks;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import io.kanban.internal.store.sqlite.files.WalSupport;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads a board's journal mode, and checks it against the mode that was asked for and against what is safe on this
 * machine. It also switches the mode, while nobody else has the board open.
 */
public final class JournalMode {
    private static final String PURPOSE = "change the journal mode";
    private static final Set<Path> WARNED = ConcurrentHashMap.newKeySet();

    private JournalMode() {}

    public static String parse(String mode) {
        String lower = mode.toLowerCase(Locale.ROOT);
        if (!lower.equals("wal") && !lower.equals("delete")) {
            throw Checks.invalid("the journal mode must be wal or delete, not '" + mode + "'");
        }
        return lower;
    }

    public static String of(OpenSettings settings) {
        BoardFiles files = filesOf(settings);
        try (GuardedConnection live = GuardedConnection.open(files, false, settings.patience())) {
            review(files, live.journalMode().equals("wal"), live.sqliteVersion(), settings, WalSupport.current());
            return live.journalMode();
        }
    }

    /** Switches the mode, unless another process has the board open. Returns the old mode. */
    public static String change(OpenSettings settings, String mode) {
        return change(filesOf(settings), mode, settings.patience(), WalSupport.current());
    }

    static String change(BoardFiles files, String mode, Duration patience, WalSupport host) {
        files.requireBoard();
        Optional<String> damage = Quarantine.reason(files);
        if (damage.isPresent()) {
            throw Quarantine.error(files, damage.get(), null);
        }
        if (!FileHolders.of(files).isEmpty()) {
            throw ExclusiveAccess.inUse(files, PURPOSE); // Before connecting, which could mean waiting for one of them.
        }
        if (ShmLocks.areRefused(files.directory())) {
            return changeWithoutShm(files, mode);
        }
        String before;
        try (GuardedConnection live = GuardedConnection.open(files, false, patience)) {
            live.requireSoundBoard();
            before = live.journalMode();
            Optional<String> hazard = host.walHazard(files.directory(), live.sqliteVersion());
            if (mode.equals("wal") && hazard.isPresent()) {
                throw walRefused(files, hazard.get());
            }
        }
        if (!before.equals(mode)) {
            try (ExclusiveAccess offline = ExclusiveAccess.begin(files, PURPOSE)) {
                convert(offline.files(), mode, false);
                verify(files, mode);
            }
        }
        return before;
    }

    /** Here no ordinary connection can open a board that is in WAL. One that locks the whole file needs no -shm. */
    private static String changeWithoutShm(BoardFiles files, String mode) {
        if (mode.equals("wal")) {
            throw walRefused(files, ShmLocks.REFUSED);
        }
        try (ExclusiveAccess offline = ExclusiveAccess.begin(files, PURPOSE)) {
            files.requireDatabase();
            String before = convert(offline.files(), mode, true);
            verify(files, mode);
            return before;
        }
    }

    /** For every new connection to an existing board, whose mode is never changed on the way. */
    static void review(BoardFiles files, boolean wal, String sqliteVersion, OpenSettings settings, WalSupport host) {
        String mode = wal ? "wal" : "delete";
        String wanted = settings.journalMode();
        if (wanted != null && !wanted.equals(mode)) {
            throw new BoardUnusableException(
                    "journal_mode",
                    "the board at " + files.directory() + " uses the journal mode " + mode + ", not " + wanted,
                    "Stop what uses it, then run `" + files.command("journal-mode " + wanted) + "`.");
        }
        Optional<String> hazard = wal ? host.walHazard(files.directory(), sqliteVersion) : Optional.empty();
        if (hazard.isPresent() && wanted != null) {
            throw walRefused(files, hazard.get());
        }
        if (hazard.isPresent() && WARNED.add(files.directory())) {
            settings.notices()
                    .accept("error: the board at " + files.directory() + " uses WAL and may be corrupted, because "
                            + hazard.get() + ". Stop what uses it, then run `" + files.command("journal-mode delete")
                            + "`.");
        }
    }

    static BoardUnusableException walRefused(BoardFiles files, String obstacle) {
        return new BoardUnusableException(
                "wal_unavailable",
                "the board at " + files.directory() + " cannot use WAL, because " + obstacle,
                "Use the journal mode delete, or a local disk and the bundled SQLite.");
    }

    private static BoardFiles filesOf(OpenSettings settings) {
        if (settings.address() instanceof BoardAddress.Directory directory) {
            return new BoardFiles(directory.path());
        }
        throw Checks.invalid("only a file board has a journal mode");
    }

    /** Returns the old mode. */
    private static String convert(BoardFiles files, String mode, boolean withoutShm) {
        try {
            BoardConnection connection = BoardConnection.open(files.database(), false, 0);
            try {
                if (withoutShm) {
                    connection.run("PRAGMA locking_mode = EXCLUSIVE");
                }
                boolean wal = Pragmas.apply(connection, 0);
                SqliteSchema.requireBoard(
                        files, connection); // It refuses a database that is no board of a known format.
                connection.run("PRAGMA synchronous = EXTRA");
                connection.run("PRAGMA journal_mode = " + mode);
                return wal ? "wal" : "delete";
            } finally {
                connection.close();
            }
        } catch (SqlFailure failed) {
            throw SqliteErrors.isBusy(failed)
                    ? ExclusiveAccess.inUse(files, PURPOSE)
                    : SqliteErrors.of(files, Duration.ZERO, failed);
        } catch (DetectedDamage damage) {
            throw Quarantine.error(files, SqliteErrors.describe(damage), damage);
        }
    }

    /** Believes the header, not the pragma's answer. The descriptor is safe: offline, no lock is held on the file. */
    private static void verify(BoardFiles files, String mode) {
        int expected = mode.equals("wal") ? 0x0202 : 0x0101;
        try (RandomAccessFile database = new RandomAccessFile(files.database().toFile(), "r")) {
            database.seek(18);
            if (database.readShort() != expected) {
                throw new BoardUnusableException(
                        "journal_mode",
                        "SQLite did not switch the board at " + files.directory() + " to the journal mode " + mode,
                        Quarantine.hint(files));
            }
        } catch (IOException unreadable) {
            throw SqliteErrors.of(files, unreadable);
        }
    }
}
