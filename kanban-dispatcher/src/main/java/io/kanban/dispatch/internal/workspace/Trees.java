package io.kanban.dispatch.internal.workspace;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Removes directory trees. */
final class Trees {
    private Trees() {}

    /** A symbolic link is removed, never followed, and another file system mounted inside stops the removal. */
    static void remove(Path root) throws IOException {
        if (Files.notExists(root, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        Object device = device(root.resolveSibling(""));
        Deque<Path> directories = new ArrayDeque<>();
        Deque<Path> unseen = new ArrayDeque<>(List.of(root));
        while (!unseen.isEmpty()) {
            Path path = unseen.pop();
            if (!Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                    .isDirectory()) {
                Files.delete(path);
                continue;
            }
            if (!device.equals(device(path))) {
                throw new IOException(path + " is a mount point");
            }
            // Build tools leave read-only directories.
            File directory = path.toFile();
            directory.setReadable(true);
            directory.setWritable(true);
            directory.setExecutable(true);
            directories.push(path);
            try (Stream<Path> entries = Files.list(path)) {
                entries.forEach(unseen::push);
            }
        }
        for (Path directory : directories) {
            Files.delete(directory);
        }
    }

    private static Object device(Path directory) throws IOException {
        return Files.getAttribute(directory, "unix:dev");
    }
}
