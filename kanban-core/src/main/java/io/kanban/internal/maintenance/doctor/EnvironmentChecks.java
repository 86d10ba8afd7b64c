package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.LastBackup;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.FileHolder;
import io.kanban.internal.store.sqlite.files.FileHolders;
import io.kanban.internal.store.sqlite.files.WalSupport;
import io.kanban.internal.text.Durations;
import io.kanban.internal.text.Sizes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The checks of a file board that need no connection to it. */
final class EnvironmentChecks {
    private static final long LARGE_WAL = 64 << 20;
    private static final long LITTLE_SPACE = 64 << 20;

    private final BoardFiles files;
    private final DiagnosisBuilder findings;

    EnvironmentChecks(BoardFiles files, DiagnosisBuilder findings) {
        this.files = files;
        this.findings = findings;
    }

    /** Returns whether the database can be read. SQLite would only say that it cannot open it. */
    boolean checkAccess() {
        List<Path> paths = new ArrayList<>(files.databaseFiles());
        paths.add(files.directory());
        paths.removeIf(path -> !Files.exists(path));
        for (Path path : paths) {
            String problem = !path.equals(files.directory()) && !Files.isRegularFile(path)
                    ? "is not a regular file"
                    : !Files.isReadable(path)
                            ? "cannot be read: permission denied"
                            : !Files.isWritable(path)
                                    ? "cannot be written: permission denied, or a read-only mount"
                                    : null;
            if (problem != null) {
                findings.add(
                        "access",
                        DiagnosisBuilder.UNUSABLE,
                        path + " " + problem,
                        "A board needs a directory and files that you own, on a writable file system.");
                return Files.isReadable(path) && problem.startsWith("cannot");
            }
        }
        findings.ok("access", files.directory() + " can be read and written");
        return true;
    }

    void check(long now) {
        WalSupport.current()
                .fileSystem(files.directory())
                .ifPresentOrElse(
                        type -> findings.ok("file_system", type),
                        () -> findings.skipped("file_system", "the mount table does not show it"));
        space();
        findings.lock(files.boardLocation());
        holders();
        findings.add(
                "backup",
                DiagnosisBuilder.OK,
                LastBackup.read(files).map(last -> describe(last, now)).orElse("none has been taken"),
                null);
    }

    private void space() {
        long wal = FileOperations.size(files.wal());
        if (wal > LARGE_WAL) {
            findings.add(
                    "wal",
                    DiagnosisBuilder.WARNING,
                    Sizes.format(wal) + ", which is large",
                    "A reader that never ends keeps the WAL growing: look among the holders.");
        } else {
            findings.ok("wal", Sizes.format(wal));
        }
        long database = FileOperations.size(files.database());
        long free = files.directory().toFile().getUsableSpace();
        String message = Sizes.format(free) + " free; the database takes " + Sizes.format(database);
        if (free < Math.max(LITTLE_SPACE, database)) {
            findings.add(
                    "free_space",
                    DiagnosisBuilder.WARNING,
                    message,
                    "Free some space, as with `" + files.command("gc") + "`.");
        } else {
            findings.ok("free_space", message);
        }
    }

    private void holders() {
        if (!FileHolders.canBeSeen()) {
            findings.skipped("holders", "there is no /proc");
            return;
        }
        List<FileHolder> holders = FileHolders.of(files);
        String message =
                holders.isEmpty() ? "no other process is seen to have the board open" : FileHolders.describe(holders);
        if (holders.stream().anyMatch(FileHolder::stopped)) {
            findings.add(
                    "holders",
                    DiagnosisBuilder.WARNING,
                    message,
                    "Resume the stopped process (kill -CONT), or end it.");
        } else {
            findings.ok("holders", message);
        }
    }

    private static String describe(LastBackup last, long now) {
        Duration age = Duration.ofSeconds(Math.max(0, now - last.takenAt().toEpochMilli()) / 1000);
        return "the last good one is " + Durations.roughly(age) + " old: " + last.file()
                + (Files.exists(last.file()) ? "" : " (no longer there)");
    }
}
