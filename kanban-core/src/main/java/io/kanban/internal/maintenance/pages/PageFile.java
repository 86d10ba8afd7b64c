package io.kanban.internal.maintenance.pages;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pages of a SQLite file as they were at the last commit in its WAL. Use it only on a copy, or on a board
 * that nobody has open: closing the file would drop the locks that this process holds on it.
 */
public final class PageFile implements AutoCloseable {
    private static final byte[] MAGIC = "SQLite format 3\0".getBytes(StandardCharsets.US_ASCII);
    private static final int USUAL_PAGE_SIZE = 4096;
    private static final int WAL_HEADER = 32;
    private static final int FRAME_HEADER = 24;

    private final List<String> losses = new ArrayList<>();
    private final Map<Long, Long> walOffsets = new HashMap<>();
    private final @Nullable RandomAccessFile database;
    private final @Nullable RandomAccessFile wal;
    private final int pageSize;
    private long pages;

    /** Either file may be missing, empty or garbled. */
    public PageFile(Path file) throws IOException {
        database = openIfPresent(file);
        wal = openIfPresent(file.resolveSibling(file.getFileName() + "-wal"));
        ByteBuffer header = read(database, 0, 100);
        ByteBuffer walHeader = read(wal, 0, WAL_HEADER);
        int stated = header != null && hasMagic(header) ? header.getChar(16) : 0;
        if (!isPageSize(stated) && walHeader != null) {
            stated = walHeader.getInt(8);
        }
        pageSize = !isPageSize(stated) ? USUAL_PAGE_SIZE : stated == 1 ? 65536 : stated;
        pages = database == null ? 0 : database.length() / pageSize;
        if (walHeader != null) {
            replay(walHeader);
        }
    }

    int pageSize() {
        return pageSize;
    }

    long pages() {
        return pages;
    }

    /** Commits that the WAL is known to have held, and that cannot be read. */
    public List<String> losses() {
        return losses;
    }

    /** The board's format as the header states it; 0 if the header is unreadable. */
    public int format() {
        ByteBuffer first = page(1);
        return first != null && hasMagic(first) ? first.getInt(60) : 0;
    }

    /** Whether the header is readable, and says that the journal mode is not WAL. */
    public boolean usesRollbackJournal() {
        ByteBuffer first = page(1);
        return first != null && hasMagic(first) && first.get(18) == 1;
    }

    /** Null if the page is not there, or the disk will not give it. */
    @Nullable
    ByteBuffer page(long number) {
        if (number < 1 || number > pages) {
            return null;
        }
        Long inWal = walOffsets.get(number);
        return inWal != null ? read(wal, inWal, pageSize) : read(database, (number - 1) * pageSize, pageSize);
    }

    private void replay(ByteBuffer header) {
        ByteOrder order = (header.getInt(0) & 1) == 1 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        long sum = checksum(0, header, 0, 24, order);
        if (sum != header.getLong(24)) {
            losses.add("the WAL's header is unreadable, so the newest changes may be missing");
            return;
        }
        Map<Long, Long> uncommitted = new HashMap<>();
        boolean intact = true;
        int commitsPastBreak = 0;
        for (long at = WAL_HEADER; ; at += FRAME_HEADER + pageSize) {
            ByteBuffer frame = read(wal, at, FRAME_HEADER + pageSize);
            if (frame == null) {
                break;
            }
            boolean current = frame.getLong(8) == header.getLong(16);
            boolean commits = frame.getInt(4) != 0;
            sum = checksum(checksum(sum, frame, 0, 8, order), frame, FRAME_HEADER, frame.limit(), order);
            intact &= current && sum == frame.getLong(16);
            if (intact) {
                uncommitted.put(Integer.toUnsignedLong(frame.getInt(0)), at + FRAME_HEADER);
            }
            if (intact && commits) {
                walOffsets.putAll(uncommitted);
                uncommitted.clear();
                pages = Integer.toUnsignedLong(frame.getInt(4));
            } else if (current && commits) {
                commitsPastBreak++;
            }
        }
        // One such commit is what a power cut leaves of a write that was never acknowledged.
        if (commitsPastBreak > 1) {
            losses.add("the WAL is broken in the middle, and its last " + commitsPastBreak + " commits are lost");
        }
    }

    private static long checksum(long start, ByteBuffer bytes, int from, int to, ByteOrder order) {
        ByteBuffer words = bytes.duplicate().order(order);
        int first = (int) (start >>> 32);
        int second = (int) start;
        for (int at = from; at < to; at += 8) {
            first += words.getInt(at) + second;
            second += words.getInt(at + 4) + first;
        }
        return (long) first << 32 | Integer.toUnsignedLong(second);
    }

    private static boolean isPageSize(int size) {
        return size == 1 || (size >= 512 && size <= 65536 && Integer.bitCount(size) == 1);
    }

    private static boolean hasMagic(ByteBuffer page) {
        return page.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC));
    }

    private static @Nullable RandomAccessFile openIfPresent(Path file) throws IOException {
        return Files.isRegularFile(file) ? new RandomAccessFile(file.toFile(), "r") : null;
    }

    private static @Nullable ByteBuffer read(@Nullable RandomAccessFile file, long offset, int length) {
        if (file == null) {
            return null;
        }
        byte[] bytes = new byte[length];
        try {
            file.seek(offset);
            file.readFully(bytes);
            return ByteBuffer.wrap(bytes);
        } catch (IOException unreadable) {
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        if (database != null) {
            database.close();
        }
        if (wal != null) {
            wal.close();
        }
    }
}
