package io.kanban.internal.store.sqlite.files;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds the processes that hold a board's files, from {@code /proc}. It opens none of those files. */
public final class FileHolders {
    private static final Path PROC = Path.of("/proc");

    private FileHolders() {}

    /** False where there is no {@code /proc}: an empty list then means unknown. */
    public static boolean canBeSeen() {
        return Files.isDirectory(PROC.resolve("self/fd"));
    }

    /** The other processes that have the database or a sidecar open, even a deleted one. Never this process. */
    public static List<FileHolder> of(BoardFiles files) {
        BoardFiles real = new BoardFiles(realPath(files.directory()));
        Set<String> names = new HashSet<>();
        for (Path file : real.databaseFiles()) {
            names.add(file.toString());
            names.add(file + " (deleted)");
        }
        Set<Object> keys = fileKeys(real.databaseFiles());
        Set<Long> pids = lockers(real.databaseFiles(), false);
        for (String entry : entries(PROC)) {
            if (entry.chars().allMatch(Character::isDigit) && hasOpen(PROC.resolve(entry + "/fd"), names, keys)) {
                pids.add(Long.parseLong(entry));
            }
        }
        pids.remove(ProcessHandle.current().pid());
        return pids.stream().map(FileHolders::holder).toList();
    }

    public static String describe(List<FileHolder> holders) {
        return holders.stream().map(FileHolder::toString).collect(Collectors.joining(", "));
    }

    /** The processes that hold one of SQLite's write locks, or have taken the board offline. */
    public static List<FileHolder> writing(BoardFiles files) {
        Set<Long> pids = lockers(List.of(files.database(), files.shm(), files.openLock()), true);
        if (!Files.exists(files.shm())) {
            // With a rollback journal a reader, too, keeps a writer waiting.
            Set<Long> readers = lockers(List.of(files.database()), false);
            readers.remove(ProcessHandle.current().pid());
            pids.addAll(readers);
        }
        return pids.stream().map(FileHolders::holder).toList();
    }

    private static boolean hasOpen(Path descriptors, Set<String> names, Set<Object> keys) {
        for (String number : entries(descriptors)) {
            Path link = descriptors.resolve(number);
            try {
                String target = Files.readSymbolicLink(link).toString();
                // Through another mount the path differs. Only likely names are followed: a stat can hang on NFS.
                if (names.contains(target)
                        || (target.contains("/board.db") && !Collections.disjoint(keys, fileKeys(List.of(link))))) {
                    return true;
                }
            } catch (IOException closedMeanwhile) {
                // It is no longer held.
            }
        }
        return false;
    }

    private static Set<Long> lockers(List<Path> paths, boolean exclusiveOnly) {
        Set<String> ids = new HashSet<>();
        paths.forEach(path -> lockTableId(path).ifPresent(ids::add));
        return HeldLock.all().stream()
                .filter(lock -> ids.contains(lock.file()) && (!exclusiveOnly || lock.exclusive()))
                .map(HeldLock::pid)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Optional<String> lockTableId(Path path) {
        try {
            long device = (Long) Files.getAttribute(path, "unix:dev");
            long major = (device >> 8) & 0xfff;
            long minor = (device & 0xff) | ((device >> 12) & 0xfff00);
            return Optional.of(
                    String.format(Locale.ROOT, "%02x:%02x:%s", major, minor, Files.getAttribute(path, "unix:ino")));
        } catch (IOException | UnsupportedOperationException absent) {
            return Optional.empty();
        }
    }

    private static Set<Object> fileKeys(List<Path> paths) {
        Set<Object> keys = new HashSet<>();
        for (Path path : paths) {
            try {
                keys.add(Files.readAttributes(path, BasicFileAttributes.class).fileKey());
            } catch (IOException absent) {
                // Most boards lack some of the sidecars.
            }
        }
        return keys;
    }

    static FileHolder holder(long pid) {
        String stat = read(PROC.resolve(pid + "/stat"));
        int end = stat.lastIndexOf(')');
        if (end < 0) {
            return new FileHolder(pid, "", false);
        }
        boolean stopped = stat.regionMatches(true, end + 1, " T", 0, 2);
        return new FileHolder(pid, stat.substring(stat.indexOf('(') + 1, end), stopped);
    }

    private static List<String> entries(Path directory) {
        String[] names = directory.toFile().list();
        return names == null ? List.of() : List.of(names);
    }

    private static Path realPath(Path directory) {
        try {
            return directory.toRealPath();
        } catch (IOException absent) {
            return directory;
        }
    }

    static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException gone) {
            return "";
        }
    }
}
