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

/** A list of items, one to a line, for each of which a command is to run. */
public final class ItemLines {
    /** What stands for the item in an argument. */
    public static final String PLACEHOLDER = "{}";

    private static final int MOST_ITEMS = 1_000_000;
    private static final int MOST_ITEM_BYTES = (128 << 10) - 1;
    private static final long MOST_BYTES = 64 << 20;

    private ItemLines() {}

    /**
     * Reads UTF-8 items to the end of the stream, and leaves out the empty ones.
     *
     * @param nul whether a NUL ends an item. Otherwise a line feed does, with or without a carriage return before it.
     */
    public static List<String> read(InputStream in, boolean nul) throws IOException {
        List<String> items = new ArrayList<>();
        ByteArrayOutputStream item = new ByteArrayOutputStream();
        byte[] buffer = new byte[1 << 16];
        long total = 0;
        long number = 1;
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            total += count;
            if (total > MOST_BYTES) {
                throw InputErrors.invalid("the items are over the limit of 64 MiB", "Split them.");
            }
            for (int i = 0; i < count; i++) {
                if (buffer[i] == (nul ? 0 : '\n')) {
                    add(items, item, nul, number++);
                } else if (buffer[i] == 0) {
                    throw InputErrors.invalid(
                            place(nul, number) + " holds a NUL character", "Add -0 if NULs separate the items.");
                } else if (item.size() == MOST_ITEM_BYTES) {
                    throw InputErrors.invalid(
                            place(nul, number) + " is 128 KiB or more, which no program can be given as an argument",
                            null);
                } else {
                    item.write(buffer[i]);
                }
            }
        }
        add(items, item, nul, number);
        return items;
    }

    /** The command with the item in place of each {@code {}}, or after its last argument if it has none. */
    public static List<String> fill(List<String> argv, String item) {
        return argv.stream().anyMatch(word -> word.contains(PLACEHOLDER))
                ? argv.stream().map(word -> word.replace(PLACEHOLDER, item)).toList()
                : Stream.concat(argv.stream(), Stream.of(item)).toList();
    }

    private static void add(List<String> items, ByteArrayOutputStream item, boolean nul, long number) {
        byte[] bytes = item.toByteArray();
        item.reset();
        int length = !nul && bytes.length > 0 && bytes[bytes.length - 1] == '\r' ? bytes.length - 1 : bytes.length;
        if (length == 0) {
            return;
        }
        if (items.size() == MOST_ITEMS) {
            throw InputErrors.invalid(place(nul, number) + ": the limit is 1,000,000 items", "Split them.");
        }
        try {
            items.add(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes, 0, length))
                    .toString());
        } catch (CharacterCodingException binary) {
            throw InputErrors.invalid(place(nul, number) + " is not UTF-8 text", null);
        }
    }

    private static String place(boolean nul, long number) {
        return (nul ? "item " : "line ") + number;
    }
}
