package io.kanban.format.time;

import io.kanban.InvalidInputException;
import io.kanban.Run;
import io.kanban.internal.text.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Times as people write and read them. */
public final class Times {
    private Times() {}

    /** An ISO 8601 time or date, local to {@code zone} unless it has an offset; or a duration after {@code now}. */
    public static Instant parse(String field, String text, Instant now, Zone zone) {
        String given = text.strip().replace(' ', 'T');
        LocalDateTime local;
        try {
            if (!given.matches("\\d{4}-.*")) {
                return now.plus(Durations.parse(field, given));
            } else if (given.matches(".*T.*[Zz+-].*")) {
                return OffsetDateTime.parse(given.replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
                        .toInstant();
            }
            local = given.indexOf('T') < 0 ? LocalDate.parse(given).atStartOfDay() : LocalDateTime.parse(given);
        } catch (DateTimeException | InvalidInputException wrong) {
            throw new InvalidInputException(
                    "invalid_input",
                    field + ": '" + text + "' is neither a time nor a duration of at most 100 years",
                    "Write it like 2030-01-31T09:00:00Z, '2030-01-31 09:00' (local), 2030-01-31 or 90m.",
                    wrong);
        }
        // A date alone means the start of that day, even if the clocks skip its midnight.
        if (given.indexOf('T') >= 0 && zone.instants(local).isEmpty()) {
            throw new InvalidInputException(
                    "invalid_input",
                    field + ": '" + text + "' is skipped when the clocks change in " + zone,
                    "Give a time that exists there, or add an offset.");
        }
        return zone.instant(local);
    }

    /** To the second, in a form that {@link #parse} reads back. */
    public static String local(Instant time, Zone zone) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).format(zone.local(time));
    }

    /** Such as {@code 5m ago} or {@code in 2h}. */
    public static String relative(Instant time, Instant now) {
        return time.isAfter(now)
                ? "in " + brief(Duration.between(now, time))
                : brief(Duration.between(time, now)) + " ago";
    }

    /** How long a run took, or has taken so far. A clock that was set back makes it zero, not negative. */
    public static Duration took(Run run, Instant now) {
        Duration took = Duration.between(run.startedAt(), run.endedAt().orElse(now));
        return took.isNegative() ? Duration.ZERO : took;
    }

    /** A duration in its largest unit, rounded down. */
    public static String brief(Duration duration) {
        long seconds = Math.max(0, duration.toSeconds());
        return seconds < 60
                ? seconds + "s"
                : seconds < 3_600
                        ? seconds / 60 + "m"
                        : seconds < 86_400 ? seconds / 3_600 + "h" : seconds / 86_400 + "d";
    }
}
