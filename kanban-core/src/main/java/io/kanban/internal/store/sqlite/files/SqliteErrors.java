package io.kanban.internal.store.sqlite.files;

import io.kanban.BoardUnusableException;
import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.OutcomeUnknownException;
import io.kanban.TryLaterException;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.text.Durations;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Turns SQLite's errors into the library's, by result code and never by text. */
public final class SqliteErrors {
    private static final int PRIMARY_CODE = 0xff;

    private SqliteErrors() {}

    /** Whether SQLite says that the file's content is wrong. */
    public static boolean isDamage(Throwable failure) {
        return is(failure, SQLiteErrorCode.SQLITE_CORRUPT)
                || is(failure, SQLiteErrorCode.SQLITE_NOTADB)
                || is(failure, SQLiteErrorCode.SQLITE_IOERR_SHORT_READ);
    }

    public static boolean isBusy(Throwable failure) {
        return is(failure, SQLiteErrorCode.SQLITE_BUSY)
                || is(failure, SQLiteErrorCode.SQLITE_LOCKED)
                || is(failure, SQLiteErrorCode.SQLITE_PROTOCOL);
    }

    /** Whether SQLite could not get a lock for another reason than a rival's transaction. */
    public static boolean isLockFailure(Throwable failure) {
        return is(failure, SQLiteErrorCode.SQLITE_PROTOCOL)
                || is(failure, SQLiteErrorCode.SQLITE_IOERR_LOCK)
                || is(failure, SQLiteErrorCode.SQLITE_IOERR_SHMLOCK);
    }

    /** Whether the cause chain holds this result code; a primary code matches all of its extended ones. */
    public static boolean is(Throwable failure, SQLiteErrorCode wanted) {
        SQLiteException error = sqliteCause(failure);
        if (error == null) {
            return false;
        }
        // The driver knows only some extended codes, but always keeps the primary one.
        return wanted.code > PRIMARY_CODE
                ? error.getResultCode() == wanted
                : (error.getErrorCode() & PRIMARY_CODE) == wanted.code;
    }

    public static String describe(Throwable failure) {
        SQLiteException error = sqliteCause(failure);
        return String.valueOf((error != null ? error : failure).getMessage());
    }

    /** The error for a failed statement that changed nothing. It raises no quarantine. */
    public static KanbanException of(BoardFiles files, Duration patience, Throwable failure) {
        String board = "the board at " + files.directory();
        String detail = describe(failure);
        if (isLockFailure(failure) && files.shm().toFile().exists() && ShmLocks.areRefused(files.directory())) {
            return new BoardUnusableException(
                    "wal_unavailable",
                    board + " cannot be used, because " + ShmLocks.REFUSED,
                    "Run `" + files.command("journal-mode delete") + "`, or move the board to a local disk.",
                    failure);
        } else if (is(failure, SQLiteErrorCode.SQLITE_PROTOCOL)) {
            return new TryLaterException(
                    "busy",
                    board + " could not be used, because SQLite got no lock on " + files.shm() + ": " + detail,
                    "Look for a suspended process that has the board open. If there is none, its file system may"
                            + " not support WAL.",
                    failure);
        } else if (isBusy(failure)) {
            return busy(files, patience, failure);
        } else if (isDamage(failure)) {
            return Quarantine.error(files, detail, failure);
        } else if (is(failure, SQLiteErrorCode.SQLITE_FULL) || (isFileError(failure) && hasNoSpace(files))) {
            return diskFull(files, failure);
        } else if (is(failure, SQLiteErrorCode.SQLITE_TOOBIG)) {
            return new InvalidInputException("too_large", "a value is too large for SQLite", null, failure);
        } else if (isUnusable(failure)) {
            return unusable(files, accessProblem(files).orElse(detail), failure);
        } else if (is(failure, SQLiteErrorCode.SQLITE_IOERR) || is(failure, SQLiteErrorCode.SQLITE_NOMEM)) {
            return new TryLaterException(
                    "io_error",
                    board + " could not be read or written, and nothing was changed: " + detail,
                    "Check the disk, then try again.",
                    failure);
        }
        return new KanbanException("internal", board + " refused a statement: " + detail, null, failure);
    }

    /** The error for a failed operation on one of the board's files. */
    public static KanbanException of(BoardFiles files, IOException failure) {
        if (failure instanceof AccessDeniedException || failure instanceof NoSuchFileException) {
            return unusable(
                    files, FileErrors.reason(failure) + ": " + ((FileSystemException) failure).getFile(), failure);
        } else if (failure instanceof FileAlreadyExistsException inTheWay) {
            return unusable(files, inTheWay.getFile() + " is not a directory", failure);
        }
        return hasNoSpace(files) ? diskFull(files, failure) : unusable(files, describe(failure), failure);
    }

    /** Whether a COMMIT that failed in this way may yet have reached the disk. */
    public static boolean leavesCommitUnknown(Throwable failure) {
        return is(failure, SQLiteErrorCode.SQLITE_IOERR) || is(failure, SQLiteErrorCode.SQLITE_NOMEM);
    }

    public static boolean isFileError(Throwable failure) {
        return is(failure, SQLiteErrorCode.SQLITE_IOERR) || is(failure, SQLiteErrorCode.SQLITE_CANTOPEN);
    }

    public static OutcomeUnknownException outcomeUnknown(BoardFiles files, Throwable failure) {
        return new OutcomeUnknownException(
                "outcome_unknown",
                "the disk failed during a commit to " + files.directory() + ", so the write may or may not have"
                        + " happened: " + describe(failure),
                "Check the disk. Look at the board before repeating the write, or repeat it with a key.",
                failure);
    }

    public static TryLaterException busy(BoardFiles files, Duration patience, @Nullable Throwable cause) {
        List<FileHolder> holders = FileHolders.writing(files);
        boolean stopped = holders.stream().anyMatch(FileHolder::stopped);
        return new TryLaterException(
                "busy",
                "the board at " + files.directory() + " stayed busy for " + Durations.format(patience)
                        + (holders.isEmpty() ? "" : "; it is locked by " + FileHolders.describe(holders)),
                stopped
                        ? "Resume the stopped process (kill -CONT), or end it."
                        : "Try again, or wait longer by setting KANBAN_BUSY_TIMEOUT.",
                cause);
    }

    public static KanbanException closed() {
        return new KanbanException("closed", "the board has been closed", null, null);
    }

    private static TryLaterException diskFull(BoardFiles files, Throwable cause) {
        return new TryLaterException(
                "disk_full",
                "the disk that holds " + files.directory() + " is full, and nothing was changed",
                "Free some space, then try again.",
                cause);
    }

    private static BoardUnusableException unusable(BoardFiles files, String reason, Throwable cause) {
        return new BoardUnusableException(
                "unusable",
                "the board at " + files.directory() + " cannot be used: " + reason,
                "A board needs a directory that you own, on a writable file system with working locks.",
                cause);
    }

    private static boolean isUnusable(Throwable failure) {
        return is(failure, SQLiteErrorCode.SQLITE_READONLY)
                || is(failure, SQLiteErrorCode.SQLITE_CANTOPEN)
                || is(failure, SQLiteErrorCode.SQLITE_PERM)
                || is(failure, SQLiteErrorCode.SQLITE_IOERR_LOCK)
                || is(failure, SQLiteErrorCode.SQLITE_IOERR_RDLOCK)
                || is(failure, SQLiteErrorCode.SQLITE_IOERR_SHMOPEN);
    }

    /** SQLite says only that it cannot open or write; the modes usually say why. */
    private static Optional<String> accessProblem(BoardFiles files) {
        for (Path path : List.of(files.database(), files.directory(), files.wal(), files.shm())) {
            if (Files.exists(path) && !(Files.isReadable(path) && Files.isWritable(path))) {
                return Optional.of(path + " is not " + (Files.isReadable(path) ? "writable" : "readable"));
            }
        }
        return Optional.empty();
    }

    private static boolean hasNoSpace(BoardFiles files) {
        File directory = files.directory().toFile();
        return directory.getTotalSpace() > 0 && directory.getUsableSpace() == 0 && directory.canWrite();
    }

    private static @Nullable SQLiteException sqliteCause(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLiteException error) {
                return error;
            }
        }
        return null;
    }
}
