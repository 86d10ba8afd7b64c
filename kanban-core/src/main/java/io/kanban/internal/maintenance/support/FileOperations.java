package io.kanban.internal.maintenance.support;

import io.kanban.BoardUnusableException;
import io.kanban.KanbanException;
import io.kanban.TryLaterException;
import io.kanban.internal.process.OwnerOnly;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** File chores. Walks follow no symbolic link. */
public final class FileOperations {
    private FileOperations() {}

    /** The error for a caller who was trying to do this, as in "cannot write the backup". */
    public static KanbanException explain(String doing, IOException failed) {
        String cause = failed instanceof AccessDeniedException
                ? failed.getMessage() + ": permission denied"
                : failed instanceof NoSuchFileException
                        ? failed.getMessage() + ": no such file or directory"
                        : failed instanceof FileAlreadyExistsException
                                ? failed.getMessage() + " is in the way"
                                : String.valueOf(failed.getMessage());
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
        Path partial = Files.createTempFile(directory, ".", ".partial");
        try {
            BoardFiles.sync(Files.write(partial, content));
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            BoardFiles.sync(directory);
        } finally {
            Files.deleteIfExists(partial);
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

    /** Returns the bytes of the files that it removed. */
    public static long deleteTree(Path root) throws IOException {
        return walk(root, true);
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

    public static long sizeOfTree(Path root) throws IOException {
        return walk(root, false);
    }

    private static long walk(Path root, boolean delete) throws IOException {
        AtomicLong bytes = new AtomicLong();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                bytes.addAndGet(attributes.size());
                return postVisitDirectory(file, null);
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failed) throws IOException {
                return failed instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(file, failed);
            }

            @Override
            public FileVisitResult postVisitDirectory(Path path, @Nullable IOException failed) throws IOException {
                if (delete) {
                    Files.deleteIfExists(path);
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return bytes.get();
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every Java runtime has SHA-256", impossible);
        }
    }

    public static String sha256(byte[] content) {
        return HexFormat.of().formatHex(sha256().digest(content));
    }
}
