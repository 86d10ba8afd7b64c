package io.kanban.internal.maintenance.support;

import io.kanban.BoardUnusableException;
import io.kanban.KanbanException;
import io.kanban.TryLaterException;
import io.kanban.internal.files.DraftFile;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.files.FileSync;
import io.kanban.internal.files.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** File operations that the maintenance commands share. None follows a symbolic link while it walks a tree. */
public final class FileOperations {
    private FileOperations() {}

    /** The error for a caller who was trying to do this, as in "cannot write the backup". */
    public static KanbanException explain(String doing, IOException failed) {
        String cause = FileErrors.describe(failed);
        String message = "cannot " + doing + ": " + cause;
        // Java gives no error number.
        return cause.contains("No space left") || cause.contains("quota exceeded")
                ? new TryLaterException("disk_full", message, "Free some space, then try again.", failed)
                : new BoardUnusableException("unusable", message, null, failed);
    }

    public static Path createPrivateFile(Path file) throws IOException {
        return Files.createFile(file, OwnerOnly.FILE);
    }

    public static Path createPrivateDirectories(Path directory) throws IOException {
        return Files.createDirectories(directory, OwnerOnly.DIRECTORY);
    }

    /** Puts a small file in place whole, and synced. */
    public static void writeDurably(Path file, byte[] content) throws IOException {
        Path directory = createPrivateDirectories(file.toAbsolutePath().resolveSibling("."));
        try (DraftFile draft = DraftFile.unique(file, ".")) {
            draft.write(content, true).publish();
            FileSync.sync(directory);
        }
    }

    /** A directory's entries, by name; none if it is missing. */
    public static List<Path> list(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException absent) {
            return List.of();
        } catch (IOException failed) {
            throw explain("list " + directory, failed);
        }
    }

    /** The entries that are named by a number, with or without an extension. */
    public static NavigableMap<Long, Path> numbered(Path directory) {
        TreeMap<Long, Path> entries = new TreeMap<>();
        for (Path entry : list(directory)) {
            String stem = String.valueOf(entry.getFileName()).replaceFirst("\\..*", "");
            if (stem.matches("[1-9]\\d{0,17}")) {
                entries.putIfAbsent(Long.parseLong(stem), entry);
            }
        }
        return entries;
    }

    /** In epoch milliseconds; far in the future if it cannot be told. */
    public static long modified(Path path) {
        try {
            return Files.getLastModifiedTime(path, LinkOption.NOFOLLOW_LINKS).toMillis();
        } catch (IOException unknown) {
            return Long.MAX_VALUE;
        }
    }

    /** A time as part of a file's name. */
    public static String stamp(long millis) {
        return Instant.ofEpochMilli(millis).toString().replaceAll("[-:]|\\.\\d+", "");
    }

    /** 0 for a file that is missing. */
    public static long size(Path file) {
        return file.toFile().length();
    }

    /** Copies the plain files under a directory, if it exists. */
    public static void copyTree(Path from, Path to) throws IOException {
        createPrivateDirectories(to);
        for (Path entry : list(from)) {
            if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                copyTree(entry, to.resolve(entry.getFileName()));
            } else if (Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                Files.copy(entry, to.resolve(entry.getFileName()));
            }
        }
    }
}
