package io.kanban.format.file;

import io.kanban.BoardUnusableException;
import io.kanban.TryLaterException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A private copy of the input, so that an import can read it several times even if the original changes or is a pipe.
 * The copy has no name in the file system, so not even a kill leaves it behind. Bytes are copied only as they are read,
 * so bad input fails at once, however much of it is still to come.
 */
final class InputCopy implements AutoCloseable {
    private final InputStream source;
    private final Path directory;
    private final FileChannel copy;
    private long size;
    private boolean complete;

    InputCopy(InputStream source, Path directory) {
        this.source = source;
        this.directory = directory;
        try {
            // The file is made with mode 0600, and DELETE_ON_CLOSE unlinks it as soon as it is open.
            copy = FileChannel.open(
                    Files.createTempFile(directory, "kanban-import", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new BoardUnusableException("cannot_write", problem(e), "Set TMPDIR to a writable directory.", e);
        }
    }

    /** Reads from this offset. The stream needs no closing. */
    InputStream from(long offset) {
        return new InputStream() {
            private long position = offset;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int start, int length) throws IOException {
                while (position >= size && !complete) {
                    fill();
                }
                int count = length == 0 ? 0 : copy.read(ByteBuffer.wrap(into, start, length), position);
                position += Math.max(0, count);
                return count;
            }
        };
    }

    private void fill() throws IOException {
        byte[] chunk = new byte[1 << 16];
        int count = source.read(chunk);
        complete = count < 0;
        ByteBuffer bytes = ByteBuffer.wrap(chunk, 0, Math.max(0, count));
        try {
            while (bytes.hasRemaining()) {
                size += copy.write(bytes, size);
            }
        } catch (IOException e) {
            throw new TryLaterException("disk_full", problem(e), "Free some space there, or set TMPDIR.", e);
        }
    }

    private String problem(IOException cause) {
        return "cannot keep a copy of the input in " + directory + ": " + cause.getMessage();
    }

    @Override
    public void close() throws IOException {
        copy.close();
    }
}
