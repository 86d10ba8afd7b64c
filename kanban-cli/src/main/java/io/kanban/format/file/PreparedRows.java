package io.kanban.format.file;

import io.kanban.format.row.RowBlock;
import io.kanban.internal.spi.ImportRow;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file's rows as they are once checked. An import goes through its rows twice while it holds the write lock, and these
 * are read many times faster than the file. Full blocks go to a scratch file, so a small import makes none.
 */
final class PreparedRows implements AutoCloseable {
    private static final int BLOCK_BYTES = 256 << 10;

    private final Path scratch;
    private final List<Integer> storedLengths = new ArrayList<>();
    private RowBlock last = RowBlock.empty();
    private @Nullable ScratchFile stored;

    PreparedRows(Path scratch) {
        this.scratch = scratch;
    }

    void add(ImportRow row) {
        last.add(row);
        if (last.length() >= BLOCK_BYTES) {
            if (stored == null) {
                stored = new ScratchFile(scratch);
            }
            stored.append(last.bytes());
            storedLengths.add(last.length());
            last = RowBlock.empty();
        }
    }

    /** The rows in the order in which they were added. */
    Iterator<ImportRow> iterator(Runnable onRow) {
        return new Iterator<>() {
            private RowBlock block = RowBlock.empty();
            private int blocksRead;
            private long position;

            @Override
            public boolean hasNext() {
                while (!block.hasUnread() && blocksRead <= storedLengths.size()) {
                    ByteBuffer bytes = blocksRead < storedLengths.size()
                            ? read(position, storedLengths.get(blocksRead))
                            : last.bytes();
                    position += bytes.remaining();
                    blocksRead++;
                    block = RowBlock.of(bytes);
                }
                return block.hasUnread();
            }

            @Override
            public ImportRow next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                onRow.run();
                return block.read();
            }
        };
    }

    private ByteBuffer read(long position, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        try {
            while (bytes.hasRemaining()) {
                if (Objects.requireNonNull(stored).read(bytes, position + bytes.position()) < 0) {
                    throw new EOFException("the copy of the input was cut short");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.flip();
    }

    @Override
    public void close() throws IOException {
        if (stored != null) {
            stored.close();
        }
    }
}
