package io.kanban.format.time;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.temporal.TemporalAdjusters;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A time zone given as a POSIX rule, such as {@code UTC+3} or {@code CET-1CEST,M3.5.0,M10.5.0/3}. In such a rule a
 * positive offset is west of Greenwich, the opposite of ISO 8601.
 */
final class PosixRule {
    private static final int HOUR_SECONDS = 3_600;
    private static final long DAY_SECONDS = 86_400;

    private static final String NAME = "(?:[A-Za-z]{3,}|<[A-Za-z0-9+-]{3,}>)";
    private static final String MINUTES = "(?::[0-5]?\\d){0,2})";
    private static final String OFFSET = "([+-]?(?:2[0-4]|[01]?\\d)" + MINUTES;
    private static final String DAY_OF_YEAR = "(?:36[0-5]|3[0-5]\\d|[12]\\d\\d|[1-9]\\d?)";
    private static final String CHANGE =
            ",(M(?:1[0-2]|0?[1-9])\\.[1-5]\\.[0-6]|J?" + DAY_OF_YEAR + "|0)" + "(?:/([+-]?\\d{1,3}" + MINUTES + ")?";
    private static final Pattern RULE =
            Pattern.compile(NAME + OFFSET + "(?:(" + NAME + ")" + OFFSET + "?(?:" + CHANGE + CHANGE + ")?)?");

    private PosixRule() {}

    static Optional<ZoneOffsets> parse(String text) {
        Matcher rule = RULE.matcher(text);
        if (!rule.matches()) {
            return Optional.empty();
        }
        int standard = -seconds(rule.group(1));
        if (rule.group(2) == null) {
            return Optional.of(second -> standard);
        }
        int summer = rule.group(3) == null ? standard + HOUR_SECONDS : -seconds(rule.group(3));
        // Without dates, C libraries assume those of the United States.
        IntToLongFunction start = change(Objects.requireNonNullElse(rule.group(4), "M3.2.0"), rule.group(5), standard);
        IntToLongFunction end = change(Objects.requireNonNullElse(rule.group(6), "M11.1.0"), rule.group(7), summer);
        return Optional.of(second -> {
            int year = LocalDate.ofEpochDay(Math.floorDiv(second + standard, DAY_SECONDS))
                    .getYear();
            long from = start.applyAsLong(year);
            long to = end.applyAsLong(year);
            boolean inSummer = from <= to ? second >= from && second < to : second >= from || second < to;
            return inSummer ? summer : standard;
        });
    }

    /** For each year, the Unix time of a change of the clocks. */
    private static IntToLongFunction change(String date, @Nullable String time, int offsetBefore) {
        IntFunction<LocalDate> day = day(date);
        int afterMidnight = time == null ? 2 * HOUR_SECONDS : seconds(time);
        return year -> day.apply(year).toEpochDay() * DAY_SECONDS + afterMidnight - offsetBefore;
    }

    private static IntFunction<LocalDate> day(String date) {
        if (date.startsWith("M")) {
            String[] parts = date.substring(1).split("\\.", -1);
            int month = Integer.parseInt(parts[0]);
            int week = Integer.parseInt(parts[1]);
            DayOfWeek weekday = DayOfWeek.SUNDAY.plus(Integer.parseInt(parts[2]));
            return year -> LocalDate.of(year, month, 1)
                    .with(TemporalAdjusters.dayOfWeekInMonth(week == 5 ? -1 : week, weekday));
        } else if (date.startsWith("J")) {
            // This form never counts a leap day, so any common year gives its date.
            return MonthDay.from(LocalDate.ofYearDay(2001, Integer.parseInt(date.substring(1))))::atYear;
        }
        return year -> LocalDate.of(year, 1, 1).plusDays(Integer.parseInt(date));
    }

    private static int seconds(String clock) {
        int total = 0;
        int unit = HOUR_SECONDS;
        for (String part : clock.split(":", -1)) {
            total += Math.abs(Integer.parseInt(part)) * unit;
            unit /= 60;
        }
        return clock.startsWith("-") ? -total : total;
    }
}
