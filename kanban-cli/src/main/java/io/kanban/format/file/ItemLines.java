package io.kanban.format.file;

import io.kanban.format.field.InputErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A list of items, one to a line, for each of which a command is to run. */
public final class ItemLines {
    /** What stands for the item in an argument. */
    public static final String PLACEHOLDER = "{}";

    private static final int MOST_ITEMS = 1_000_000;
    private static final int MOST_ITEM_BYTES = (128 << 10) - 1;
    private static final long MOST_BYTES = 64 << 20;

    private final InputStream in;
    private final boolean nul;
    private final byte[] buffer = new byte[1 << 16];
    private final ByteArrayOutputStream item = new ByteArrayOutputStream();
    private int position;
    private int filled;
    private long bytesRead;
    private long number;

    /**
     * Reads UTF-8 items one at a time, and leaves out the empty ones.
     *
     * @param nul whether a NUL ends an item. Otherwise a line feed does, with or without a carriage return before it.
     */
    public ItemLines(InputStream in, boolean nul) {
        this.in = in;
        this.nul = nul;
    }

    /** Every item of the stream. They are held in memory, so their number and size have limits. */
    public static List<String> read(InputStream in, boolean nul) throws IOException {
        ItemLines lines = new ItemLines(in, nul);
        List<String> items = new ArrayList<>();
        for (String item = lines.next(); item != null; item = lines.next()) {
            if (lines.bytesRead > MOST_BYTES) {
                throw InputErrors.invalid("the items are over the limit of 64 MiB", "Split them.");
            } else if (items.size() == MOST_ITEMS) {
                throw InputErrors.invalid(lines.place() + ": the limit is 1,000,000 items", "Split them.");
            }
            items.add(item);
        }
        return items;
    }

    /** The next item, as soon as its end has arrived; null after the last. */
    public @Nullable String next() throws IOException {
        while (filled >= 0) {
            number++;
            byte[] bytes = readItem();
            int length = !nul && bytes.length > 0 && bytes[bytes.length - 1] == '\r' ? bytes.length - 1 : bytes.length;
            if (length > 0) {
                return decode(ByteBuffer.wrap(bytes, 0, length));
            }
        }
        return null;
    }

    /** The command with the item in place of each {@code {}}, or after its last argument if it has none. */
    public static List<String> fill(List<String> argv, String item) {
        return argv.stream().anyMatch(word -> word.contains(PLACEHOLDER))
                ? argv.stream().map(word -> word.replace(PLACEHOLDER, item)).toList()
                : Stream.concat(argv.stream(), Stream.of(item)).toList();
    }

    private byte[] readItem() throws IOException {
        item.reset();
        for (int next = nextByte(); next >= 0 && next != (nul ? 0 : '\n'); next = nextByte()) {
            if (next == 0) {
                throw InputErrors.invalid(place() + " holds a NUL character", "Add -0 if NULs separate the items.");
            } else if (item.size() == MOST_ITEM_BYTES) {
                throw InputErrors.invalid(
                        place() + " is 128 KiB or more, which no program can be given as an argument", null);
            }
            item.write(next);
        }
        return item.toByteArray();
    }

    /** -1 at the end. */
    private int nextByte() throws IOException {
        while (position == filled) {
            filled = in.read(buffer);
            position = 0;
            bytesRead += Math.max(0, filled);
        }
        return filled < 0 ? -1 : buffer[position++] & 0xff;
    }

    private String decode(ByteBuffer bytes) {
        try {
            return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException binary) {
            throw InputErrors.invalid(place() + " is not UTF-8 text", null);
        }
    }

    private String place() {
        return (nul ? "item " : "line ") + number;
    }
}
