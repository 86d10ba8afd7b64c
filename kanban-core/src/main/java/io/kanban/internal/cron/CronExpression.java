package io.kanban.internal.cron;

import io.kanban.InvalidInputException;
import io.kanban.internal.text.Checks;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Which readings of a wall clock a cron expression matches. {@link Cron} turns those into instants. */
final class CronExpression {
    private static final Map<String, String> NICKNAMES = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");

    private final long minutes;
    private final long hours;
    private final long daysOfMonth;
    private final long months;
    private final long daysOfWeek;
    private final boolean eitherDay;
    private final boolean fixedTime;

    CronExpression(String text) {
        String[] fields = fields(text);
        minutes = CronField.MINUTE.parse(fields[0]);
        hours = CronField.HOUR.parse(fields[1]);
        daysOfMonth = CronField.DAY_OF_MONTH.parse(fields[2]);
        months = CronField.MONTH.parse(fields[3]);
        daysOfWeek = CronField.DAY_OF_WEEK.parse(fields[4]);
        // Vixie cron looks only at a field's first character, so */2 counts as a star and 1-31 does not.
        eitherDay = !fields[2].startsWith("*") && !fields[4].startsWith("*");
        fixedTime = !fields[0].startsWith("*") && !fields[1].startsWith("*");
    }

    /** Whether it names times of day, each of which must fire once even on a day when the clocks change. */
    boolean isFixedTime() {
        return fixedTime;
    }

    /** The first match that is not earlier than {@code from}, and is earlier than {@code before}. */
    Optional<LocalDateTime> first(LocalDateTime from, LocalDateTime before) {
        LocalDateTime time = from.minusNanos(1).truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
        while (time.isBefore(before)) {
            if (!has(months, time.getMonthValue())) {
                time = time.toLocalDate().withDayOfMonth(1).plusMonths(1).atStartOfDay();
            } else if (!matchesDay(time.toLocalDate())) {
                time = time.toLocalDate().plusDays(1).atStartOfDay();
            } else if (!has(hours, time.getHour()) || minutes >>> time.getMinute() == 0) {
                time = time.withMinute(0).plusHours(1);
            } else if (!has(minutes, time.getMinute())) {
                time = time.plusMinutes(Long.numberOfTrailingZeros(minutes >>> time.getMinute()));
            } else {
                return Optional.of(time);
            }
        }
        return Optional.empty();
    }

    private boolean matchesDay(LocalDate day) {
        boolean ofMonth = has(daysOfMonth, day.getDayOfMonth());
        boolean ofWeek = has(daysOfWeek, day.getDayOfWeek().getValue());
        return eitherDay ? ofMonth || ofWeek : ofMonth && ofWeek;
    }

    private static boolean has(long values, int value) {
        return (values >>> value & 1) != 0;
    }

    private static String[] fields(String text) {
        String given = Checks.atMost("cron", Checks.someText("cron", text), Checks.MAX_LINE_CHARS)
                .strip();
        String spelled = given.startsWith("@") ? NICKNAMES.get(given.toLowerCase(Locale.ROOT)) : given;
        if (spelled == null) {
            throw new InvalidInputException(
                    "invalid_input",
                    "cron: '" + given + "' is not known",
                    "Use five fields, or one of " + String.join(", ", new TreeSet<>(NICKNAMES.keySet())) + ".");
        }
        String[] fields = spelled.split("\\s+", -1);
        if (fields.length != CronField.values().length) {
            throw new InvalidInputException(
                    "invalid_input",
                    "cron: '" + given + "' needs 5 fields, and has " + fields.length,
                    "They are minute, hour, day of the month, month and day of the week, as in '30 2 * * mon-fri'."
                            + " For seconds, use an interval.");
        }
        return fields;
    }
}
