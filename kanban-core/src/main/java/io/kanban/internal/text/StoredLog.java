package io.kanban.internal.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The end of a library job's log, as the board keeps it. If its start was cut, a first line says by how much, so that
 * whoever follows the log can tell which part is new.
 */
public record StoredLog(long cutBytes, String kept) {
    /** With the first line, this stays within 64 KiB. */
    public static final int MOST_KEPT_BYTES = (64 << 10) - 128;

    private static final String BEFORE_COUNT = "[kanban] the first ";
    private static final String AFTER_COUNT = " bytes are cut: the board stores the last 64 KiB of a log\n";
    private static final Pattern CUT =
            Pattern.compile(Pattern.quote(BEFORE_COUNT) + "([1-9][0-9]{0,17})" + Pattern.quote(AFTER_COUNT));

    public static StoredLog decode(String stored) {
        Matcher cut = CUT.matcher(stored);
        return cut.lookingAt()
                ? new StoredLog(Long.parseLong(cut.group(1)), stored.substring(cut.end()))
                : new StoredLog(0, stored);
    }

    public static String lastLines(String text, int lines) {
        int start = text.length();
        for (int left = lines; left > 0 && start > 0; left--) {
            start = text.lastIndexOf('\n', start - 2) + 1;
        }
        return text.substring(start);
    }

    public String encode() {
        return cutBytes == 0 ? kept : BEFORE_COUNT + cutBytes + AFTER_COUNT + kept;
    }

    /** How many bytes the job has logged in all. */
    public long end() {
        return cutBytes + kept.getBytes(StandardCharsets.UTF_8).length;
    }

    /** What follows the first {@code offset} bytes. If some of that was cut, it starts with the line that says so. */
    public byte[] after(long offset) {
        if (offset < cutBytes || offset > end()) {
            return encode().getBytes(StandardCharsets.UTF_8);
        }
        byte[] bytes = kept.getBytes(StandardCharsets.UTF_8);
        return Arrays.copyOfRange(bytes, (int) (offset - cutBytes), bytes.length);
    }
}
