package io.kanban.format.field;

import io.kanban.internal.text.Checks;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a number from JSON, or from text in any country's style, such as 1,234.5 or 1.234,5. {@code NumberFormat} would
 * need to be told the country, which a file does not say.
 */
public final class Numbers {
    private static final Pattern PLAIN = Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,3})?");
    private static final Pattern EITHER_WAY = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern GROUPED =
            Pattern.compile("([+-]?[1-9]\\d{0,2}([,. '’])\\d{3}(?:\\2\\d{3})*)([.,]\\d+)?");
    private static final int MAX_DIGITS = 40;

    private Numbers() {}

    public static long whole(String field, Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        }
        if (value instanceof String text) {
            if (text.length() < 19 && Checks.isId(text)) {
                return Long.parseLong(text);
            }
            refuseIfAmbiguous(field, text);
        }
        BigDecimal number = decimal(field, value);
        if (number.stripTrailingZeros().scale() > 0) {
            throw InputErrors.badValue(field, value, "is not a whole number", null);
        }
        try {
            return number.longValueExact();
        } catch (ArithmeticException tooLarge) {
            throw InputErrors.badValue(field, value, "is out of range", null);
        }
    }

    public static int smallWhole(String field, Object value) {
        long number = whole(field, value);
        if (number != (int) number) {
            throw InputErrors.badValue(field, value, "is out of range", "The limits are -2147483648 and 2147483647.");
        }
        return (int) number;
    }

    public static Duration seconds(String field, Object value) {
        BigDecimal millis = decimal(field, value).movePointRight(3).setScale(0, RoundingMode.UP);
        BigDecimal most = BigDecimal.valueOf(Long.MAX_VALUE);
        return Checks.notNegative(
                field, Duration.ofMillis(millis.min(most).max(most.negate()).longValue()));
    }

    static BigDecimal decimal(String field, Object value) {
        String text = value instanceof Number || value instanceof String ? plain(field, value.toString()) : "";
        if (text.length() > MAX_DIGITS || !PLAIN.matcher(text).matches()) {
            throw InputErrors.badValue(field, value, "is not a number", null);
        }
        return new BigDecimal(text);
    }

    /** Refuses 1.234 and 1,234, which are a fraction in one country and over a thousand in the next. */
    public static void refuseIfAmbiguous(String field, String text) {
        if (EITHER_WAY.matcher(text.strip()).matches()) {
            throw InputErrors.badValue(
                    field,
                    text,
                    "is ambiguous: its separator could mark thousands or decimals",
                    "Write it without a thousands separator, or with another number of decimals.");
        }
    }

    private static String plain(String field, String given) {
        String text = Normalizer.normalize(given, Normalizer.Form.NFKC).strip().replace('−', '-');
        if (text.length() > MAX_DIGITS || PLAIN.matcher(text).matches()) {
            return text;
        }
        refuseIfAmbiguous(field, text);
        Matcher grouped = GROUPED.matcher(text);
        if (grouped.matches()) {
            String fraction = Objects.requireNonNullElse(grouped.group(3), "");
            if (!fraction.startsWith(grouped.group(2))) {
                return grouped.group(1).replace(grouped.group(2), "") + fraction.replace(',', '.');
            }
        }
        return text.replace(',', '.');
    }
}
