package io.kanban.internal.text;

import io.kanban.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The limits on users' values. Each method returns its value, or throws {@link InvalidInputException} naming the field. */
public final class Checks {
    public static final int MAX_LINE_CHARS = 1024;
    public static final int MAX_NAME_CHARS = 255;
    public static final int MAX_TEXT_BYTES = 1 << 20;
    public static final int MAX_ATTACHMENT_BYTES = 25 << 20;
    public static final int MAX_PARENTS = 10_000;
    public static final int MAX_IMPORT_TASKS = 10_000_000;

    /** Keeps every sum of a time and a duration far from overflow. */
    private static final Duration MAX_DURATION = Duration.ofDays(36_500);

    private static final Instant LATEST = Instant.ofEpochSecond(253_402_300_799L);

    private Checks() {}

    public static InvalidInputException invalid(String message) {
        return new InvalidInputException("invalid_input", message, null);
    }

    /** Free text of at most 1 MiB that both databases can store unchanged. */
    public static String text(String field, String value) {
        long bytes = 0;
        for (int i = 0; i < value.length(); ) {
            int c = value.codePointAt(i);
            if (c == 0) {
                throw invalid(field + " holds a NUL character, and must be text");
            }
            if (isSurrogate(c)) {
                throw invalid(field
                        + " must be valid Unicode, but holds bytes that are not UTF-8 or half of a surrogate pair");
            }
            bytes += c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
            i += Character.charCount(c);
        }
        if (bytes > MAX_TEXT_BYTES) {
            throw invalid(field + " is " + bytes + " bytes; the limit is 1 MiB");
        }
        return value;
    }

    /** Like {@link #text}, and not blank. */
    public static String someText(String field, String value) {
        if (value.isBlank()) {
            throw invalid(field + " is empty");
        }
        return text(field, value);
    }

    /**
     * Cleans and shortens an error text so that it can be stored. Refusing it instead would lose the outcome that it
     * explains. A cut is marked with an ellipsis.
     */
    public static String storable(String value, int maxChars) {
        StringBuilder clean = new StringBuilder();
        value.codePoints().limit(maxChars).forEach(c -> clean.appendCodePoint(c == 0 || isSurrogate(c) ? 0xFFFD : c));
        if (clean.length() < value.length()) {
            clean.setLength(clean.offsetByCodePoints(clean.length(), -1));
            clean.append('…');
        }
        return clean.toString();
    }

    public static String title(String value) {
        return atMost("title", someText("title", value), MAX_LINE_CHARS);
    }

    /** A heartbeat's note, which is kept in its event. */
    public static String note(String value) {
        return atMost("note", text("note", value), 4 * MAX_LINE_CHARS);
    }

    public static String key(String value) {
        if (isId(value)) {
            throw invalid("key '" + value + "' is all digits, so it could be taken for an id");
        }
        return withoutControls("key", atMost("key", someText("key", value), MAX_LINE_CHARS));
    }

    /** A lane, label, batch, resource or worker name. */
    public static String name(String field, String value) {
        return withoutControls(field, atMost(field, someText(field, value), MAX_NAME_CHARS));
    }

    /** A task's id or key. */
    public static String reference(String field, String value) {
        return atMost(field, someText(field, value), MAX_LINE_CHARS);
    }

    public static boolean isId(String reference) {
        for (int i = 0; i < reference.length(); i++) {
            if (reference.charAt(i) < '0' || reference.charAt(i) > '9') {
                return false;
            }
        }
        return !reference.isEmpty();
    }

    /** The number in an all-digit reference. */
    public static long id(String reference) {
        try {
            return Long.parseLong(reference);
        } catch (NumberFormatException tooLong) {
            throw invalid(reference + " is too large to be a task id");
        }
    }

    public static List<String> command(List<String> argv) {
        if (!argv.isEmpty() && argv.get(0).isEmpty()) {
            throw invalid("command has an empty program name");
        }
        text("command", String.join(" ", argv));
        for (int i = 0; i < argv.size(); i++) {
            if (Argv.isTooLong(argv.get(i)) && i != Argv.shellTextIndex(argv)) {
                throw invalid("command has an argument of 128 KiB or more, which no program can be given;"
                        + " pass it as the payload");
            }
        }
        return List.copyOf(argv);
    }

    public static String envName(String name) {
        if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
            throw invalid(
                    "env name '" + name + "' must be letters, digits and underscores, and not start with a digit");
        }
        // A firing keeps these two among its variables, so an export holds them, and a user may run a day by hand.
        if (name.startsWith("KANBAN_") && !name.matches("KANBAN_SCHEDULED_(AT|DATE)")) {
            throw invalid("env cannot set " + name + ": the dispatcher owns KANBAN_*");
        }
        return name;
    }

    public static String workspace(String value) {
        if (!value.matches("scratch|worktree|worktree:[^-\\s]\\S*") || value.equals("worktree:task:")) {
            throw invalid("workspace '" + value + "' must be scratch, worktree, worktree:REF, worktree:task:ID or"
                    + " worktree:parents");
        }
        return withoutControls("workspace", reference("workspace", value));
    }

    public static long atLeast(String field, long value, long least) {
        if (value < least) {
            throw invalid(field + " must be at least " + least + ", not " + value);
        }
        return value;
    }

    public static Duration notNegative(String field, Duration value) {
        if (value.isNegative()) {
            throw invalid(field + " must not be negative");
        }
        if (value.compareTo(MAX_DURATION) > 0) {
            throw invalid(field + " is longer than the limit of 100 years");
        }
        return value;
    }

    public static Duration positive(String field, Duration value) {
        if (notNegative(field, value).toMillis() == 0) {
            throw invalid(field + " must be at least 1ms");
        }
        return value;
    }

    public static Instant time(String field, Instant value) {
        if (value.isBefore(Instant.EPOCH) || value.isAfter(LATEST)) {
            throw invalid(field + " must be between the years 1970 and 9999, not " + value);
        }
        return value;
    }

    public static String atMost(String field, String value, int chars) {
        int length = value.codePointCount(0, value.length());
        if (length > chars) {
            throw invalid(field + " is " + length + " characters; the limit is " + chars);
        }
        return value;
    }

    private static String withoutControls(String field, String value) {
        for (int i = 0; i < value.length(); i++) {
            if (Character.isISOControl(value.charAt(i))) {
                throw invalid(field + " must not hold control characters such as line breaks");
            }
        }
        return value;
    }

    private static boolean isSurrogate(int codePoint) {
        return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    }
}
