package io.kanban.format.field;

import io.kanban.InvalidInputException;
import io.kanban.internal.text.Checks;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the errors for bad input, which name the place, the field and the cause. */
public final class InputErrors {
    private static final int QUOTED_CHARS = 60;

    private InputErrors() {}

    public static InvalidInputException invalid(String message, @Nullable String hint) {
        return new InvalidInputException("invalid_input", message, hint);
    }

    public static InvalidInputException badValue(String field, Object value, String cause, @Nullable String hint) {
        return invalid(field + ": " + describe(value) + " " + cause, hint);
    }

    /** The same error, with a place such as "line 7" in front of its message. */
    public static InvalidInputException at(String place, InvalidInputException error) {
        return new InvalidInputException(
                error.code(), place + ": " + error.getMessage(), error.hint().orElse(null), error);
    }

    public static String quoted(String text) {
        return "'" + Checks.storable(text, QUOTED_CHARS) + "'";
    }

    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    private static String describe(Object value) {
        if (value instanceof List) {
            return "an array";
        }
        return value instanceof Map ? "an object" : quoted(value.toString());
    }
}
