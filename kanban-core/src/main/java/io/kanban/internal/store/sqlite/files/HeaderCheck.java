package io.kanban.internal.store.sqlite.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Notices a truncated database, an overwritten header, and a deleted or replaced file. The answer is certain under the
 * write lock; without it, another process's commit can cause a false alarm.
 *
 * <p>In WAL mode the file may rightly be shorter than its header says, for as long as a checkpoint lags. So a missing
 * page counts as lost only if the WAL does not hold it either, which the index in the {@code -shm} file tells.
 */
final class HeaderCheck {
    private static final byte[] MAGIC = "SQLite format 3\0".getBytes(StandardCharsets.US_ASCII);
    private static final int HEADER_BYTES = 100;
    private static final int INDEX_VERSION = 3_007_000;
    private static final int INDEX_HEADER_BYTES = 48;
    private static final int INDEX_HEADER_SLOTS = 34;
    private static final int INDEX_BLOCK_SLOTS = 4096;
    private static final int INDEX_BLOCK_BYTES = 32_768;
    private static final int WAL_HEADER_BYTES = 32;
    private static final int FRAME_HEADER_BYTES = 24;
    private static final long LOCK_BYTE_OFFSET = 1L << 30;

    private final HeldFile database;
    private final @Nullable Sidecars sidecars;
    private final int pageSize;
    private volatile long walFrames;

    /** The sidecars are null with a rollback journal. */
    HeaderCheck(HeldFile database, @Nullable Sidecars sidecars, int pageSize) {
        this.database = database;
        this.sidecars = sidecars;
        this.pageSize = pageSize;
    }

    /** The size of the WAL's content at the last probe. */
    long walBytes() {
        return walBytes(walFrames);
    }

    private long walBytes(long frames) {
        return frames * (FRAME_HEADER_BYTES + pageSize);
    }

    /** What is wrong, or null. The order of the reads matters: a checkpoint may run between any two of them. */
    @Nullable
    String probe() throws IOException {
        ByteBuffer index = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.nativeOrder());
        if (sidecars != null && !(sidecars.index().read(0, index.array()) == HEADER_BYTES && isSoundIndex(index))) {
            return "the header of " + sidecars.index().name() + " was overwritten";
        }
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        if (database.read(0, header.array()) < HEADER_BYTES) {
            return database.name() + " was truncated within its header";
        }
        String problem = headerProblem(header);
        if (problem != null) {
            return problem;
        }
        long length = database.lengthInPlace();
        if (length < 0) {
            return database.displacement();
        }
        long headerPages = unsigned(header, 28);
        long filePages = length / pageSize;
        if (sidecars == null) {
            return filePages < headerPages ? truncated(filePages, headerPages) : null;
        }
        return walProblem(sidecars, index, headerPages, filePages);
    }

    private @Nullable String headerProblem(ByteBuffer header) {
        int size = Short.toUnsignedInt(header.getShort(16));
        boolean sound = header.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))
                && (size == 1 ? 65_536 : size) == pageSize
                && header.get(18) == header.get(19)
                && header.get(21) == 64
                && header.get(22) == 32
                && header.get(23) == 32;
        if (!sound) {
            return "the header of " + database.name() + " was overwritten";
        }
        return header.get(18) == (sidecars == null ? 1 : 2)
                ? null
                : "the journal mode of " + database.name() + " was changed while in use";
    }

    private @Nullable String walProblem(Sidecars wal, ByteBuffer index, long headerPages, long filePages)
            throws IOException {
        long lastFrame = unsigned(index, 16);
        long copiedFrames = unsigned(index, 96);
        walFrames = lastFrame;
        String problem = wal.problem(lastFrame > copiedFrames ? WAL_HEADER_BYTES + walBytes(lastFrame) : 0);
        if (problem != null) {
            return problem;
        }
        long pages = unsigned(index, 20) == 0 ? headerPages : unsigned(index, 20);
        if (filePages >= pages && headerPages == pages) {
            return null;
        }
        if (pages - filePages > lastFrame - copiedFrames + 1) {
            return truncated(filePages, pages);
        }
        BitSet logged = loggedPages(wal.index(), copiedFrames + 1, lastFrame, filePages, pages);
        if (headerPages != pages && !logged.get(0)) {
            return "the header of " + database.name() + " counts " + headerPages + " pages instead of " + pages;
        }
        for (long page = filePages + 1; page <= pages; page++) {
            if (!logged.get((int) (page - filePages)) && page != LOCK_BYTE_OFFSET / pageSize + 1) {
                return truncated(filePages, pages);
            }
        }
        return null;
    }

    /** Bit 0 says that the frames hold page 1; bit n, that they hold the nth page past the file's end. */
    private static BitSet loggedPages(HeldFile map, long firstFrame, long lastFrame, long filePages, long pages)
            throws IOException {
        BitSet logged = new BitSet();
        for (long frame = firstFrame; frame <= lastFrame; ) {
            long slot = frame - 1 + INDEX_HEADER_SLOTS;
            long inBlock = slot % INDEX_BLOCK_SLOTS;
            int count = (int) Math.min(lastFrame - frame + 1, INDEX_BLOCK_SLOTS - inBlock);
            ByteBuffer slots = ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.nativeOrder());
            map.read(slot / INDEX_BLOCK_SLOTS * INDEX_BLOCK_BYTES + inBlock * Integer.BYTES, slots.array());
            for (int i = 0; i < count; i++) {
                long page = unsigned(slots, i * Integer.BYTES);
                if (page == 1) {
                    logged.set(0);
                }
                if (page > filePages && page <= pages) {
                    logged.set((int) (page - filePages));
                }
            }
            frame += count;
        }
        return logged;
    }

    private static boolean isSoundIndex(ByteBuffer index) {
        return index.getInt(0) == INDEX_VERSION
                && index.get(12) == 1
                && index.slice(0, INDEX_HEADER_BYTES).equals(index.slice(INDEX_HEADER_BYTES, INDEX_HEADER_BYTES));
    }

    private String truncated(long filePages, long pages) {
        return database.name() + " was truncated to " + filePages + " of its " + pages + " pages";
    }

    private static long unsigned(ByteBuffer bytes, int offset) {
        return Integer.toUnsignedLong(bytes.getInt(offset));
    }
}
