package io.kanban.internal.workspace;

import io.kanban.internal.process.Mounts;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Removes directory trees. */
final class DirectoryTrees {
    private DirectoryTrees() {}

    /** A symbolic link is removed, never followed. A tree with a mount in it is left whole. */
    static void remove(Path root) throws IOException {
        for (Path directory : openUp(root)) {
            try (Stream<Path> entries = Files.list(directory)) {
                for (Path entry : entries.toList()) {
                    Files.delete(entry);
                }
            }
        }
        Files.deleteIfExists(root);
    }

    /** Makes every directory writable, since build tools leave some that are not. Returns them, children first. */
    static Deque<Path> openUp(Path root) throws IOException {
        Deque<Path> directories = new ArrayDeque<>();
        if (!Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
            return directories;
        }
        refuseMounts(root);
        Object device = device(root.resolveSibling(""));
        for (Deque<Path> unseen = new ArrayDeque<>(List.of(root)); !unseen.isEmpty(); ) {
            Path path = unseen.pop();
            if (!device.equals(device(path))) {
                throw mounted(path.toString());
            }
            File directory = path.toFile();
            directory.setReadable(true);
            directory.setWritable(true);
            directory.setExecutable(true);
            directories.push(path);
            try (Stream<Path> entries = Files.list(path)) {
                entries.filter(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
                        .forEach(unseen::push);
            }
        }
        return directories;
    }

    /** Throws if anything is mounted in the tree. It reads the mount table, as a bind mount keeps the device number. */
    static void refuseMounts(Path root) throws IOException {
        if (Files.exists(Mounts.TABLE) && Files.exists(root)) {
            String inside = root.toRealPath() + "/";
            for (Mounts.Mount mount : Mounts.read(Mounts.TABLE)) {
                if ((mount.point() + "/").startsWith(inside)) {
                    throw mounted(mount.point());
                }
            }
        }
    }

    private static IOException mounted(String path) {
        return new IOException(path + " is a mount point");
    }

    private static Object device(Path directory) throws IOException {
        return Files.getAttribute(directory, "unix:dev");
    }
}
