package io.kanban.internal.maintenance.pages;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row or index entry, decoded from a page. Its values are nulls, longs, doubles, strings, byte arrays and {@link
 * #UNREADABLE}.
 */
public final class SalvagedRow {
    /** Stands for a value whose bytes are missing, or are not text that a board can hold. */
    public static final Object UNREADABLE = new Object();

    private final long rowid;
    private final List<@Nullable Object> values;

    private SalvagedRow(long rowid, List<@Nullable Object> values) {
        this.rowid = rowid;
        this.values = values;
    }

    /**
     * Decodes a record; null if it is none.
     *
     * @param readable the start of the record, or all of it
     * @param length the length of the whole record
     */
    static @Nullable SalvagedRow decode(long rowid, ByteBuffer readable, long length) {
        ByteBuffer types = readable.duplicate();
        long headerEnd = varint(types);
        long at = headerEnd;
        List<@Nullable Object> values = new ArrayList<>();
        while (types.position() < headerEnd) {
            long type = varint(types);
            long size = type >= 12 ? (type - 12) / 2 : type <= 4 ? type : type == 5 ? 6 : type <= 7 ? 8 : 0;
            if (size < 0 || size > length - at || type == 10 || type == 11) {
                return null; // SQLite does not use those two types.
            }
            if (size == 0 || at + size <= readable.limit()) {
                values.add(value(type, readable.slice((int) Math.min(at, readable.limit()), (int) size)));
            } else {
                values.add(UNREADABLE);
            }
            at += size;
        }
        return at == length && !values.isEmpty() ? new SalvagedRow(rowid, values) : null;
    }

    static long varint(ByteBuffer bytes) {
        long value = 0;
        for (int i = 0; i < 8; i++) {
            byte next = bytes.get();
            value = value << 7 | (next & 0x7f);
            if (next >= 0) {
                return value;
            }
        }
        return value << 8 | (bytes.get() & 0xff);
    }

    private static @Nullable Object value(long type, ByteBuffer bytes) {
        if (type == 0) {
            return null;
        }
        if (type == 8 || type == 9) {
            return type - 8;
        }
        if (type == 7) {
            return bytes.getDouble();
        }
        if (type < 8) {
            long number = bytes.get();
            while (bytes.hasRemaining()) {
                number = number << 8 | (bytes.get() & 0xff);
            }
            return number;
        }
        if (type % 2 == 0) {
            byte[] blob = new byte[bytes.remaining()];
            bytes.get(blob);
            return blob;
        }
        try {
            String text = StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
            return text.indexOf('\0') < 0 ? text : UNREADABLE;
        } catch (CharacterCodingException garbled) {
            return UNREADABLE;
        }
    }

    /** The row's id; 0 in an index or a table without row ids. */
    public long rowid() {
        return rowid;
    }

    public List<@Nullable Object> values() {
        return values;
    }
}
