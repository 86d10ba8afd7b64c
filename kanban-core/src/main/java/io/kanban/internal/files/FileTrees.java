package io.kanban.internal.files;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Measures and removes directory trees that kanban itself filled. Symbolic links are not followed, and a missing file
 * counts as empty. Do not use this for workspaces, which may hold mounts and read-only directories.
 */
public final class FileTrees {
    private FileTrees() {}

    /** Returns the total size in bytes of the files that it removed. */
    public static long delete(Path root) throws IOException {
        return walk(root, true);
    }

    public static long size(Path root) throws IOException {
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
}
