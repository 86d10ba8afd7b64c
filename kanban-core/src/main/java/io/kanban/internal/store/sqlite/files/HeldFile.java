package io.kanban.internal.store.sqlite.files;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * A read-only descriptor on one of SQLite's files. Closing it drops every lock that this process holds on the file, so
 * it is closed only after the last connection. Its channel is never used, because an interrupt would close that.
 */
final class HeldFile {
    private final Path path;
    private final RandomAccessFile file;
    private final Object key;

    private HeldFile(Path path, Object key) throws IOException {
        this.path = path;
        this.key = key;
        this.file = new RandomAccessFile(path.toFile(), "r");
    }

    /** Null if there is no such file. */
    static @Nullable HeldFile open(Path path) throws IOException {
        BasicFileAttributes attributes = BoardFiles.stat(path);
        return attributes == null || !attributes.isRegularFile() ? null : new HeldFile(path, attributes.fileKey());
    }

    String name() {
        return String.valueOf(path.getFileName());
    }

    /** The file's length, or -1 if its path no longer leads to it. */
    long lengthInPlace() throws IOException {
        BasicFileAttributes attributes = BoardFiles.stat(path);
        return attributes != null && key.equals(attributes.fileKey()) ? attributes.size() : -1;
    }

    String displacement() {
        return name() + " was " + (Files.exists(path) ? "replaced" : "deleted") + " while in use";
    }

    /** Fills the array as far as the file goes, and returns how far that is. */
    synchronized int read(long offset, byte[] into) throws IOException {
        file.seek(offset);
        int filled = 0;
        while (filled < into.length) {
            int count = file.read(into, filled, into.length - filled);
            if (count < 0) {
                break;
            }
            filled += count;
        }
        return filled;
    }

    void copyInto(Path directory) throws IOException {
        byte[] buffer = new byte[1 << 16];
        try (FileOutputStream out =
                new FileOutputStream(directory.resolve(name()).toFile())) {
            long offset = 0;
            for (int count = read(0, buffer); count > 0; count = read(offset, buffer)) {
                out.write(buffer, 0, count);
                offset += count;
            }
            out.getFD().sync();
        }
    }

    void close() {
        try {
            file.close();
        } catch (IOException harmless) {
            // Nothing was written through it.
        }
    }
}
