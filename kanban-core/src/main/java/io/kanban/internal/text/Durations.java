package io.kanban.internal.text;

import io.kanban.InvalidInputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 500ms}, {@code 90s}, {@code 1h30m}; a bare number is seconds. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("(\\d+(?:\\.\\d+)?)(ms|s|m|h|d)");
    private static final List<String> UNITS = List.of("d", "h", "m", "s", "ms");
    private static final List<Long> UNIT_MILLIS = List.of(86_400_000L, 3_600_000L, 60_000L, 1_000L, 1L);

    private Durations() {}

    /** Throws {@link io.kanban.InvalidInputException}, naming the field, if the text is no duration. */
    public static Duration parse(String field, String text) {
        String given = text.strip();
        String spelled = given.matches("\\d+(\\.\\d+)?") ? given + "s" : given;
        Matcher part = PART.matcher(spelled);
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        while (part.find() && part.start() == end) {
            long unit = UNIT_MILLIS.get(UNITS.indexOf(part.group(2)));
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
            end = part.end();
        }
        if (end == 0 || end != spelled.length()) {
            throw new InvalidInputException(
                    "invalid_input",
                    field + ": '" + text + "' is not a duration",
                    "Write it like 500ms, 90s, 5m, 2h, 1d or 1h30m.");
        }
        BigDecimal whole = millis.setScale(0, RoundingMode.CEILING).min(BigDecimal.valueOf(Long.MAX_VALUE));
        return Checks.notNegative(field, Duration.ofMillis(whole.longValue()));
    }

    /** The exact spelling that {@link #parse} reads back. */
    public static String format(Duration duration) {
        long left = duration.toMillis();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < UNITS.size(); i++) {
            long unit = UNIT_MILLIS.get(i);
            if (left >= unit) {
                text.append(left / unit).append(UNITS.get(i));
                left %= unit;
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    /**
     * Formats for messages. It drops milliseconds from durations of a second or more, and seconds from an hour or more.
     */
    public static String roughly(Duration duration) {
        long millis = duration.toMillis();
        long step = millis < 1_000 ? 1 : millis < 3_600_000 ? 1_000 : 60_000;
        return format(Duration.ofMillis(millis / step * step));
    }
}
