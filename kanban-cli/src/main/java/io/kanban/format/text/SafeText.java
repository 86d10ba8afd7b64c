package io.kanban.format.text;

import io.kanban.TaskStatus;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes users' text safe to show: nothing in it can move the cursor, recolour the screen or reorder a line. */
public final class SafeText {
    private SafeText() {}

    /** The text on one line, with every control character spelled out. */
    public static String line(String text) {
        return escape(text, false);
    }

    /** Like {@link #line}, but line feeds and tabs stay. */
    public static String block(String text) {
        return escape(text.replace("\r\n", "\n"), true);
    }

    /** Like {@link #block}, with a prefix before each line and a line feed after it. */
    public static String indented(String prefix, String text) {
        return block(text).lines().map(line -> prefix + line + "\n").collect(Collectors.joining());
    }

    /** Such as {@code 5 tasks: 4 done, 1 failed}. */
    public static String counts(Map<TaskStatus, Long> counts, Style style) {
        String each = Arrays.stream(TaskStatus.values())
                .filter(status -> counts.getOrDefault(status, 0L) > 0)
                .map(status -> style.status(status, counts.get(status) + " " + status))
                .collect(Collectors.joining(", "));
        return count(counts.values().stream().mapToLong(Long::longValue).sum(), "task")
                + (each.isEmpty() ? "" : ": " + each);
    }

    /** Such as {@code 1 task} or {@code 2 tasks}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** A command as one would type it to a shell. */
    public static String shell(List<String> argv) {
        return argv.stream()
                .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    /** The columns that escaped text fills. */
    public static int width(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            width += columns(c);
            i += Character.charCount(c);
        }
        return width;
    }

    /** Escaped text, cut to at most this many columns. An ellipsis marks a cut. */
    public static String fit(String text, int width) {
        if (width(text) <= width) {
            return text;
        }
        int end = 0;
        for (int used = 1; used + columns(text.codePointAt(end)) <= width; end = text.offsetByCodePoints(end, 1)) {
            used += columns(text.codePointAt(end));
        }
        return text.substring(0, end) + "…";
    }

    /** Escaped text, followed by enough spaces to fill this many columns. */
    public static String pad(String text, int width) {
        return text + " ".repeat(Math.max(0, width - width(text)));
    }

    private static String escape(String text, boolean keepLayout) {
        StringBuilder escaped = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isControl(c) && !(keepLayout && (c == '\n' || c == '\t'))) {
                escaped = escaped != null ? escaped : new StringBuilder().append(text, 0, i);
                escaped.append(spelling(c));
            } else if (escaped != null) {
                escaped.append(c);
            }
        }
        return escaped == null ? text : escaped.toString();
    }

    /** The two ranges hold the line separators and the marks that reverse the direction of what follows. */
    private static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    private static String spelling(char c) {
        return switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default ->
                c < 0x100
                        ? "\\x" + HexFormat.of().toHexDigits((byte) c)
                        : "\\u" + HexFormat.of().toHexDigits(c);
        };
    }

    private static int columns(int c) {
        if (c < 0x300) {
            return 1;
        }
        int type = Character.getType(c);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK || type == Character.FORMAT) {
            return 0;
        }
        boolean wide = (c >= 0x1100 && c <= 0x115F)
                || (c >= 0x2E80 && c <= 0xA4CF)
                || (c >= 0xAC00 && c <= 0xD7A3)
                || (c >= 0xF900 && c <= 0xFAFF)
                || (c >= 0xFE30 && c <= 0xFE6F)
                || (c >= 0xFF00 && c <= 0xFF60)
                || (c >= 0x1F300 && c <= 0x1FAFF)
                || (c >= 0x20000 && c <= 0x3FFFD);
        return wide ? 2 : 1;
    }
}
