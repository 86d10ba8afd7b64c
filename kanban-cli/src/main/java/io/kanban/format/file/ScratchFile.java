package io.kanban.format.file;

import io.kanban.BoardUnusableException;
import io.kanban.TryLaterException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** An import's private file. It has no name in the file system, so not even a kill leaves it behind. */
final class ScratchFile implements AutoCloseable {
    private final Path directory;
    private final FileChannel file;
    private long size;

    ScratchFile(Path directory) {
        this.directory = directory;
        try {
            // The file is made with mode 0600, and DELETE_ON_CLOSE unlinks it as soon as it is open.
            file = FileChannel.open(
                    Files.createTempFile(directory, "kanban-import", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new BoardUnusableException("cannot_write", problem(e), "Set TMPDIR to a writable directory.", e);
        }
    }

    long size() {
        return size;
    }

    void append(ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                size += file.write(bytes, size);
            }
        } catch (IOException e) {
            throw new TryLaterException("disk_full", problem(e), "Free some space there, or set TMPDIR.", e);
        }
    }

    /** Returns how many bytes it read, or -1 at the end. */
    int read(ByteBuffer into, long position) throws IOException {
        return file.read(into, position);
    }

    private String problem(IOException cause) {
        return "cannot keep a copy of the input in " + directory + ": " + cause.getMessage();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
