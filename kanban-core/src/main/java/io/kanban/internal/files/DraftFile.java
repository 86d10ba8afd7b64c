package io.kanban.internal.files;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;

/**
 * A file that is written under a temporary name and then given its real one, so that readers see all of it or none.
 * Closing removes the temporary name. The target is never opened, so this process keeps any lock that it has on it.
 */
public final class DraftFile implements Closeable {
    private final Path target;
    private final Path path;

    private DraftFile(Path target, Path path) {
        this.target = target;
        this.path = path;
    }

    /** An empty draft beside the target. It replaces any that a killed process left under the same name. */
    public static DraftFile named(Path target, String name, FileAttribute<?>... mode) throws IOException {
        Path path = target.resolveSibling(name);
        Files.deleteIfExists(path);
        return new DraftFile(target, Files.createFile(path, mode));
    }

    /** A draft named after this process, for a target that only one of its threads writes at a time. */
    public static DraftFile ofThisProcess(Path target, FileAttribute<?>... mode) throws IOException {
        return named(
                target, target.getFileName() + "." + ProcessHandle.current().pid() + ".tmp", mode);
    }

    /** An owner-only draft with a random name, which starts with the prefix and ends in {@code .partial}. */
    public static DraftFile unique(Path target, String prefix) throws IOException {
        return new DraftFile(
                target, Files.createTempFile(target.toAbsolutePath().resolveSibling(""), prefix, ".partial"));
    }

    public Path path() {
        return path;
    }

    public DraftFile write(String text, boolean sync) throws IOException {
        return write(text.getBytes(StandardCharsets.UTF_8), sync);
    }

    public DraftFile write(byte[] content, boolean sync) throws IOException {
        // A stream and not a channel, because an interrupt would close a channel in the middle of the write.
        try (FileOutputStream out = new FileOutputStream(path.toFile())) {
            out.write(content);
            if (sync) {
                out.getFD().sync();
            }
        }
        return this;
    }

    /** Replaces the target. The new name survives a power cut only once the caller has synced the directory. */
    public void publish() throws IOException {
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Leaves an existing target alone, so that processes which race to create it all end up reading the same file. */
    public void publishIfAbsent() throws IOException {
        try {
            Files.createLink(target, path);
        } catch (FileAlreadyExistsException anotherWasFirst) {
            // The first writer's file stays.
        }
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
    }
}
