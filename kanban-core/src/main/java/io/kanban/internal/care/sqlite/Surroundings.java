package io.kanban.internal.care.sqlite;

import io.kanban.internal.care.Disk;
import io.kanban.internal.care.Findings;
import io.kanban.internal.store.sqlite.BoardFiles;
import io.kanban.internal.store.sqlite.Holder;
import io.kanban.internal.store.sqlite.Holders;
import io.kanban.internal.store.sqlite.Host;
import io.kanban.internal.text.Durations;
import io.kanban.internal.text.Sizes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The checks of a file board that need no connection to it. */
final class Surroundings {
    private static final long LARGE_WAL = 64 << 20;
    private static final long LITTLE_SPACE = 64 << 20;

    private final BoardFiles files;
    private final Findings findings;

    Surroundings(BoardFiles files, Findings findings) {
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
                        Findings.UNUSABLE,
                        path + " " + problem,
                        "A board needs a directory and files that you own, on a writable file system.");
                return Files.isReadable(path) && problem.startsWith("cannot");
            }
        }
        findings.ok("access", files.directory() + " can be read and written");
        return true;
    }

    void check(long now) {
        Host.current()
                .fileSystem(files.directory())
                .ifPresentOrElse(
                        type -> findings.ok("file_system", type),
                        () -> findings.skipped("file_system", "the mount table does not show it"));
        space();
        findings.lock(files.site());
        holders();
        findings.add(
                "backup",
                Findings.OK,
                LastBackup.read(files).map(last -> describe(last, now)).orElse("none has been taken"),
                null);
    }

    private void space() {
        long wal = Disk.size(files.wal());
        if (wal > LARGE_WAL) {
            findings.add(
                    "wal",
                    Findings.WARNING,
                    Sizes.format(wal) + ", which is large",
                    "A reader that never ends keeps the WAL growing: look among the holders.");
        } else {
            findings.ok("wal", Sizes.format(wal));
        }
        long database = Disk.size(files.database());
        long free = files.directory().toFile().getUsableSpace();
        String message = Sizes.format(free) + " free; the database takes " + Sizes.format(database);
        if (free < Math.max(LITTLE_SPACE, database)) {
            findings.add(
                    "free_space", Findings.WARNING, message, "Free some space, as with `" + files.command("gc") + "`.");
        } else {
            findings.ok("free_space", message);
        }
    }

    private void holders() {
        if (!Holders.canBeSeen()) {
            findings.skipped("holders", "there is no /proc");
            return;
        }
        List<Holder> holders = Holders.of(files);
        String message =
                holders.isEmpty() ? "no other process is seen to have the board open" : Holders.describe(holders);
        if (holders.stream().anyMatch(Holder::stopped)) {
            findings.add("holders", Findings.WARNING, message, "Resume the stopped process (kill -CONT), or end it.");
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
