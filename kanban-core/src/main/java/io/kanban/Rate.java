package io.kanban;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How many runs may start in any window of some length, counted over all claimers and hosts. */
public final class Rate {
    private static final int MOST_RUNS = 1_000_000;
    private static final Duration LONGEST_PERIOD = Duration.ofDays(366);
    private static final Pattern SPELLING = Pattern.compile("(\\d{1,18})/(\\d[\\d.a-z]{0,40}|ms|s|m|h|d)");

    private final int runs;
    private final Duration period;

    private Rate(long runs, Duration period) {
        if (runs < 1 || runs > MOST_RUNS) {
            throw Checks.invalid("rate: the number of runs must be from 1 to 1,000,000, not " + runs);
        } else if (period.compareTo(Duration.ofMillis(1)) < 0 || period.compareTo(LONGEST_PERIOD) > 0) {
            throw Checks.invalid("rate: the period must be from 1ms to 366d");
        }
        this.runs = (int) runs;
        // Rounding down would let runs start sooner than was asked.
        this.period = Duration.ofMillis(period.plusNanos(999_999).toMillis());
    }

    /** From 1 to 1,000,000 runs, in a period from a millisecond to 366 days. */
    public static Rate of(int runs, Duration period) {
        Required.argument("period", period);
        return new Rate(runs, period);
    }

    /** Reads a rate such as {@code 5/s} or {@code 100/10m}. */
    public static Rate parse(String text) {
        Required.argument("text", text);
        Matcher parts = SPELLING.matcher(text.strip());
        if (!parts.matches()) {
            throw new InvalidInputException(
                    "invalid_input", "rate: '" + text + "' is not a rate", "Write it like 5/s, 100/m or 1000/12h.");
        }
        String period = parts.group(2);
        return new Rate(
                Long.parseLong(parts.group(1)),
                Durations.parse("rate", Character.isDigit(period.charAt(0)) ? period : "1" + period));
    }

    /** The most runs that start in one window. */
    public int runs() {
        return runs;
    }

    /** The length of the window. */
    public Duration period() {
        return period;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Rate rate && runs == rate.runs && period.equals(rate.period);
    }

    @Override
    public int hashCode() {
        return Objects.hash(runs, period);
    }

    /** The spelling that {@link #parse} reads. */
    @Override
    public String toString() {
        return runs + "/" + Durations.format(period).replaceFirst("^1(?=[a-z]+$)", "");
    }
}
