package io.kanban.format.field;

import io.kanban.format.time.Zone;
import io.kanban.internal.text.Checks;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a time as people and spreadsheets write it. A spelling with two meanings, such as 03/04/2026, is refused. The
 * JDK's formatters cannot do this, because each needs its pattern and locale in advance.
 */
public final class Dates {
    private static final String HINT = "Write it like 2026-04-03 or 2026-04-03T14:30:00Z.";
    private static final int LONGEST = 80;

    private static final Pattern CLOCK =
            Pattern.compile("(?:t|,? |, ?| at )(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?"
                    + "(?: ?([ap])\\.?m\\.?)? ?(z|utc|gmt)? ?([+-]\\d\\d(?::?\\d\\d)?)?$");
    private static final Pattern WEEKDAY = Pattern.compile("^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.年](\\d\\d?)[-/.月](\\d\\d?)日?");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4})");
    private static final Pattern DAY_AND_NAME =
            Pattern.compile("(\\d\\d?)(?:st|nd|rd|th|\\.)?[- ]([a-z]{3,})[.,]?[- ](\\d{4})");
    private static final Pattern NAME_AND_DAY = Pattern.compile("([a-z]{3,})\\.? (\\d\\d?)(?:st|nd|rd|th)?,? (\\d{4})");
    private static final Pattern BARE_NUMBER = Pattern.compile("\\d+([.,]\\d+)?");
    private static final Pattern DURATION = Pattern.compile("(\\d+(\\.\\d+)? ?(ms|s|m|h|d) ?)+");

    /** A number from here on is taken as a Unix time (from 2001), since nobody means a delay of 30 years. */
    private static final double FIRST_UNIX_SECONDS = 1e9;

    private static final double FIRST_UNIX_MILLIS = 1e12;
    private static final double END_OF_UNIX_SECONDS = 1e10;
    private static final double END_OF_UNIX_MILLIS = 1e13;
    /** Matches 2026040314, which is as long as a Unix time but more likely means 2026-04-03 at 14:00. */
    private static final Pattern PACKED_HOUR =
            Pattern.compile("20\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])([01]\\d|2[0-3])");

    private final Instant now;
    private final Zone zone;
    private boolean assumedZone;
    private boolean readDelay;

    /** Delays count from {@code now}, and a time without an offset is in {@code zone}. */
    public Dates(Instant now, Zone zone) {
        this.now = now;
        this.zone = zone;
    }

    /** The zone, if some time without an offset was read in it and came out differently than in UTC. */
    public Optional<Zone> assumedZone() {
        return assumedZone ? Optional.of(zone) : Optional.empty();
    }

    /** Whether some time that it gave depends on {@code now}. */
    public boolean hasReadDelay() {
        return readDelay;
    }

    /** A time, or a delay such as 2h. */
    Instant timeOrDelay(String field, Object value) {
        String text = Values.text(field, value).strip();
        if (text.length() <= LONGEST
                && (DURATION.matcher(text).matches()
                        || (BARE_NUMBER.matcher(text).matches() && isDelay(text)))) {
            readDelay = true;
            return now.plus(Values.duration(field, text));
        }
        return time(field, value);
    }

    /**
     * Whether a bare number can only be a delay in seconds. It must not look like a spreadsheet's day number in this
     * century, a date like 20260403, or a Unix time.
     */
    private static boolean isDelay(String digits) {
        double number = Double.parseDouble(digits.replace(',', '.'));
        return number < 36_526 || (number > 73_050 && number < 19_700_101);
    }

    public Instant time(String field, Object value) {
        String text = Values.text(field, value);
        try {
            return Checks.time(field, isCanonical(text) ? canonical(text) : spelled(field, text));
        } catch (DateTimeException | NumberFormatException impossible) {
            throw InputErrors.badValue(field, value, "is not a real date and time", HINT);
        }
    }

    /**
     * Whether the time is written as an export writes it. Each exported row has up to four, so they are read by
     * position: that took 0.9 microseconds each, against 5.5 with {@code OffsetDateTime.parse}.
     */
    private static boolean isCanonical(String text) {
        String shape = "0000-00-00T00:00:00.000Z";
        boolean same = text.length() == shape.length();
        for (int i = 0; same && i < shape.length(); i++) {
            char c = text.charAt(i);
            same = shape.charAt(i) == '0' ? c >= '0' && c <= '9' : c == shape.charAt(i);
        }
        return same;
    }

    private static Instant canonical(String text) {
        return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10))
                .atTime(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19))
                .toInstant(ZoneOffset.UTC)
                .plusMillis(digits(text, 20, 23));
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    private Instant spelled(String field, String given) {
        if (given.length() > LONGEST) {
            throw InputErrors.badValue(field, given, "is not a date", HINT);
        }
        String text = Normalizer.normalize(given, Normalizer.Form.NFKC)
                .strip()
                .replaceAll("\\s+", " ")
                .toLowerCase(Locale.ROOT);
        if (BARE_NUMBER.matcher(text).matches()) {
            return unixTime(field, text);
        }
        Matcher clock = CLOCK.matcher(text);
        if (!clock.find()) {
            return inZone(field, given, date(field, given, text).atStartOfDay());
        }
        LocalDateTime local =
                date(field, given, text.substring(0, clock.start())).atTime(timeOfDay(clock));
        if (clock.group(7) != null) {
            return local.toInstant(ZoneOffset.of(clock.group(7)));
        }
        return clock.group(6) != null ? local.toInstant(ZoneOffset.UTC) : inZone(field, given, local);
    }

    private static Instant unixTime(String field, String digits) {
        BigDecimal number = new BigDecimal(digits.replace(',', '.'));
        double size = number.doubleValue();
        boolean seconds = size >= FIRST_UNIX_SECONDS
                && size < END_OF_UNIX_SECONDS
                && !PACKED_HOUR.matcher(digits).matches();
        if (!seconds && (size < FIRST_UNIX_MILLIS || size >= END_OF_UNIX_MILLIS)) {
            throw InputErrors.badValue(
                    field,
                    digits,
                    "is ambiguous: it could be a date saved as a number, or seconds",
                    HINT + " In a spreadsheet, format the column as dates. A delay takes a unit, like 90s.");
        }
        return Instant.ofEpochMilli(number.movePointRight(seconds ? 3 : 0).longValue());
    }

    private static LocalDate date(String field, String given, String withWeekday) {
        String text = WEEKDAY.matcher(withWeekday).replaceFirst("");
        Matcher parts = YEAR_FIRST.matcher(text);
        if (parts.matches()) {
            return LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
        }
        if (parts.usePattern(DAY_AND_NAME).matches()) {
            return LocalDate.of(number(parts, 3), month(parts.group(2)), number(parts, 1));
        }
        if (parts.usePattern(NAME_AND_DAY).matches()) {
            return LocalDate.of(number(parts, 3), month(parts.group(1)), number(parts, 2));
        }
        if (!parts.usePattern(YEAR_LAST).matches()) {
            throw InputErrors.badValue(
                    field, given, "is not a date with a four-digit year and a known time zone", HINT);
        }
        int first = number(parts, 1);
        int second = number(parts, 3);
        // Wherever dates are written with dots, the day comes first.
        if (first > 12 || first == second || parts.group(2).equals(".")) {
            return LocalDate.of(number(parts, 4), second, first);
        }
        if (second > 12) {
            return LocalDate.of(number(parts, 4), first, second);
        }
        throw InputErrors.badValue(field, given, "is ambiguous: the day or the month could come first", HINT);
    }

    private static Month month(String name) {
        for (Month month : Month.values()) {
            if (month.name().toLowerCase(Locale.ROOT).startsWith(name)) {
                return month;
            }
        }
        throw new DateTimeException("no such month");
    }

    private static LocalTime timeOfDay(Matcher clock) {
        int hour = number(clock, 1);
        if (clock.group(5) != null) {
            if (hour > 12) {
                throw new DateTimeException("no such hour");
            }
            hour = hour % 12 + (clock.group(5).equals("p") ? 12 : 0);
        }
        String nanos = (Objects.requireNonNullElse(clock.group(4), "") + "000000000").substring(0, 9);
        return LocalTime.of(hour, number(clock, 2), number(clock, 3), Integer.parseInt(nanos));
    }

    private Instant inZone(String field, String given, LocalDateTime local) {
        List<Instant> instants = zone.instants(local);
        if (instants.size() != 1 && !local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            String cause = instants.isEmpty() ? "is skipped" : "comes twice";
            throw InputErrors.badValue(field, given, cause + " when the clocks change in " + zone, HINT);
        }
        Instant time = instants.isEmpty() ? zone.instant(local) : instants.get(0);
        assumedZone |= !time.equals(local.toInstant(ZoneOffset.UTC));
        return time;
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
    }
}
