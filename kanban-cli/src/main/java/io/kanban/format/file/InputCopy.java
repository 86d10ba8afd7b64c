package io.kanban.format.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * A private copy of the input, so that an import can read it several times even if the original changes or is a pipe.
 * Bytes are copied only as they are read, so bad input fails at once, however much of it is still to come.
 */
final class InputCopy implements AutoCloseable {
    private final InputStream source;
    private final ScratchFile copy;
    private boolean complete;

    InputCopy(InputStream source, Path directory) {
        this.source = source;
        copy = new ScratchFile(directory);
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
                while (position >= copy.size() && !complete) {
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
        copy.append(ByteBuffer.wrap(chunk, 0, Math.max(0, count)));
    }

    @Override
    public void close() throws IOException {
        copy.close();
    }
}
