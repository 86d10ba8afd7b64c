package io.kanban.format.time;

import java.io.File;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Optional;

/** Reads a zone file such as {@code /etc/localtime}. The format is TZif (RFC 8536), version 2 or later. */
final class ZoneFile {
    private static final int MAGIC = 0x545A6966;
    private static final int MOST_BYTES = 1 << 20;
    private static final int TYPE_BYTES = 6;

    /** The counts that start each of a file's two blocks. */
    private record Header(int flags, int leaps, int changes, int types, int letters) {
        static Header read(ByteBuffer in) {
            if (in.getInt() != MAGIC || in.get() < '2') {
                throw new IllegalArgumentException("not a zone file");
            }
            in.position(in.position() + 15);
            Header header = new Header(in.getInt() + in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt());
            if (header.changes < 0 || header.changes > in.remaining()) {
                throw new IllegalArgumentException("the zone file is cut short");
            }
            return header;
        }

        int blockBytes(int timeBytes) {
            return changes * (timeBytes + 1) + types * TYPE_BYTES + letters + leaps * (timeBytes + 4) + flags;
        }
    }

    private ZoneFile() {}

    /** Empty if there is no such file, or it holds something else. */
    static Optional<ZoneOffsets> read(File file) {
        try {
            return file.isFile() && file.length() <= MOST_BYTES
                    ? Optional.of(parse(ByteBuffer.wrap(Files.readAllBytes(file.toPath()))))
                    : Optional.empty();
        } catch (IOException | BufferUnderflowException | IllegalArgumentException | IndexOutOfBoundsException noZone) {
            return Optional.empty();
        }
    }

    private static ZoneOffsets parse(ByteBuffer in) {
        // The first block repeats the second with times of 32 bits.
        int skipped = Header.read(in).blockBytes(Integer.BYTES);
        Header header = Header.read(in.position(in.position() + skipped));
        int end = in.position() + header.blockBytes(Long.BYTES);
        long[] changes = new long[header.changes()];
        Arrays.setAll(changes, i -> in.getLong());
        int types = in.position() + changes.length;
        int[] offsets = new int[changes.length + 1];
        Arrays.setAll(offsets, i -> in.getInt(types + (i == 0 ? 0 : Byte.toUnsignedInt(in.get()) * TYPE_BYTES)));
        ZoneOffsets later = PosixRule.parse(StandardCharsets.US_ASCII
                        .decode(in.position(end))
                        .toString()
                        .strip())
                .orElse(second -> offsets[changes.length]);
        return second -> {
            int found = Arrays.binarySearch(changes, second);
            int passed = found >= 0 ? found + 1 : -found - 1;
            return passed == changes.length ? later.at(second) : offsets[passed];
        };
    }
}
