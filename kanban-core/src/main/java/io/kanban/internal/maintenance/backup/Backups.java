package io.kanban.internal.maintenance.backup;

import io.kanban.Backup;
import io.kanban.BoardDamagedException;
import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.internal.files.DraftFile;
import io.kanban.internal.files.FileSync;
import io.kanban.internal.maintenance.doctor.IntegrityChecks;
import io.kanban.internal.maintenance.support.AttachmentFiles;
import io.kanban.internal.maintenance.support.AttachmentFiles.Entry;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.LastBackup;
import io.kanban.internal.maintenance.support.LiveDatabase;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import io.kanban.internal.text.Checks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/**
 * Takes backups of a file board. A backup is a copy of the whole SQLite database, whatever tables it has, with the
 * content of the attachments stored in their rows and a {@link BackupTrailer} at its end.
 */
public final class Backups {
    private static final Pattern BOARD_FILE =
            Pattern.compile("(board|search)\\.db.*|board\\.marker|.*\\.lock|quarantine");
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    private final BoardFiles files;
    private final Duration patience;

    private record Taken(
            Path file, long size, Instant takenAt, long tasks, long attachments, List<String> missingAttachments)
            implements Backup {}

    public Backups(BoardFiles files, Duration patience) {
        this.files = files;
        this.patience = patience;
    }

    /** Takes a backup, and records it as the last good one if it is complete. */
    public Backup take(Path file, long now) {
        Backup backup = write(file, now);
        if (backup.missingAttachments().isEmpty()) {
            try {
                new LastBackup(Instant.ofEpochMilli(now), backup.file()).write(files);
            } catch (IOException unrecorded) {
                // The backup stands. A full or failing disk under the board is the very reason to take one elsewhere.
            }
        }
        return backup;
    }

    Backup write(Path given, long now) {
        try (LiveDatabase live = new LiveDatabase(files, patience)) {
            live.requireSound();
            Path file = target(given.toAbsolutePath(), live);
            Path directory = file.resolveSibling("");
            String prefix = ".kanban-backup-";
            removeAbandoned(directory, prefix);
            try (DraftFile draft = DraftFile.unique(file, prefix)) {
                Backup backup = fill(live, draft.path(), file, now);
                draft.publish();
                FileSync.sync(directory);
                return backup;
            }
        } catch (IOException failed) {
            throw FileOperations.explain("write the backup " + given, failed);
        } catch (SideDatabase.Failure failed) {
            throw failed.explain("write the backup " + given);
        }
    }

    private Path target(Path given, LiveDatabase live) throws IOException {
        Path parent = given.getParent();
        if (parent == null || Files.isDirectory(given)) {
            throw Checks.invalid(given + " is a directory; give the name of a file");
        }
        if (!Files.isDirectory(parent)) {
            throw Checks.invalid("cannot write the backup " + given + ": there is no directory " + parent);
        }
        if (!Files.isWritable(parent)) {
            throw Checks.invalid("cannot write the backup " + given + ": " + parent + " is not writable");
        }
        Path file =
                Files.exists(given) ? given.toRealPath() : parent.toRealPath().resolve(given.getFileName());
        if (Files.isSameFile(file.resolveSibling(""), files.directory())
                && BOARD_FILE.matcher(String.valueOf(file.getFileName())).matches()) {
            throw Checks.invalid(given + " is one of the board's own files");
        }
        String boardId = live.call(Backups::boardId);
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                && BackupTrailer.read(file)
                        .filter(trailer -> trailer.boardId().equals(boardId))
                        .isEmpty()) {
            throw new InvalidInputException(
                    "file_exists",
                    given + " exists, and is not a backup of this board",
                    "Choose another name, or remove the file.");
        }
        return file;
    }

    /** Removes the unfinished files that killed backups left behind. */
    private static void removeAbandoned(Path directory, String prefix) {
        long before = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
        File[] partials =
                directory.toFile().listFiles((parent, name) -> name.startsWith(prefix) && name.endsWith(".partial"));
        for (File partial : partials == null ? new File[0] : partials) {
            if (partial.lastModified() < before) {
                partial.delete();
            }
        }
    }

    private Backup fill(LiveDatabase live, Path partial, Path file, long now) throws IOException {
        copy(live, partial, file);
        List<String> missing;
        try (SideDatabase copy = SideDatabase.draft(partial)) {
            missing = copy.write(handle -> embedAttachments(live, handle));
        } catch (SideDatabase.Failure failed) {
            throw failed.isContent() ? failedCheck(live, failed.getMessage()) : failed;
        }
        try (SideDatabase copy = SideDatabase.readOnly(partial)) {
            Optional<String> problem = copy.call(IntegrityChecks::problem)
                    .or(() -> copy.call(handle -> AttachmentFiles.all(handle).stream()
                            .filter(entry -> !missing.contains(entry.toString()))
                            .filter(entry ->
                                    AttachmentFiles.embedded(handle, entry).isEmpty())
                            .map(entry -> "attachment " + entry + " was not stored intact")
                            .findFirst()));
            if (problem.isPresent()) {
                throw failedCheck(live, problem.get());
            }
            long tasks = copy.call(handle -> handle.attach(BoardDao.class).rowCount("tasks"));
            long attachments =
                    copy.call(handle -> handle.attach(BoardDao.class).rowCount("attachments")) - missing.size();
            long lastEvent = copy.call(handle -> handle.attach(BoardDao.class).lastEventId());
            boolean wal = live.connection().journalMode().equals("wal");
            new BackupTrailer(copy.call(Backups::boardId), now, lastEvent, missing.size(), wal).appendTo(partial);
            return new Taken(file, Files.size(partial), Instant.ofEpochMilli(now), tasks, attachments, missing);
        }
    }

    private void copy(LiveDatabase live, Path partial, Path file) {
        live.call(handle -> {
            try {
                return handle.createUpdate("VACUUM INTO :file")
                        .bind("file", partial.toUri().toASCIIString())
                        .execute();
            } catch (JdbiException failed) {
                if (SqliteErrors.isBusy(failed)) {
                    throw failed;
                }
                SideDatabase.Failure failure = new SideDatabase.Failure(file.toString(), failed);
                throw failure.isContent() ? failedCheck(live, failure.getMessage()) : failure;
            }
        });
    }

    /**
     * Stores each attachment's content in the copy, and returns the attachments whose files the board has lost. One that
     * was replaced or removed after the database was copied is taken as it is now.
     */
    private List<String> embedAttachments(LiveDatabase live, Handle copy) {
        List<String> missing = new ArrayList<>();
        for (Entry listed : AttachmentFiles.all(copy)) {
            Entry entry = listed;
            Optional<byte[]> content = AttachmentFiles.read(files.boardLocation(), entry);
            while (content.isEmpty()) {
                Optional<Entry> current = live.call(handle -> AttachmentFiles.current(handle, listed));
                if (current.isEmpty()) {
                    AttachmentFiles.delete(copy, listed);
                    break;
                }
                content = AttachmentFiles.read(files.boardLocation(), current.get());
                if (content.isEmpty() && current.get().equals(entry)) {
                    missing.add(listed.toString());
                    break;
                }
                entry = current.get();
            }
            if (content.isPresent()) {
                AttachmentFiles.embed(copy, entry, content.get());
            }
        }
        return List.copyOf(missing);
    }

    /** A bad copy may be the fault of the disk that it went to, so only the board's own check quarantines it. */
    private KanbanException failedCheck(LiveDatabase live, String problem) {
        return live.call(handle -> IntegrityChecks.integrity(handle, null))
                .map(faults -> live.damaged(faults.describe()))
                .orElseGet(() -> new BoardDamagedException(
                        "damaged",
                        "no backup was made, because the copy of the board fails the checks: " + problem,
                        "Run `" + files.command("doctor") + "`. If the board is healthy, suspect the backup's disk."));
    }

    public static String boardId(Handle handle) {
        return handle.attach(BoardDao.class).boardId().orElse("-");
    }
}
