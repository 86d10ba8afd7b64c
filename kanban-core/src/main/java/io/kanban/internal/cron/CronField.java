package io.kanban.internal.cron;

import io.kanban.InvalidInputException;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The five fields of a cron expression, in their order. Each reads its text into a set of values. */
enum CronField {
    MINUTE("minute", 0, 59),
    HOUR("hour", 0, 23),
    DAY_OF_MONTH("day of the month", 1, 31),
    MONTH("month", 1, 12),
    DAY_OF_WEEK("day of the week", 0, 7);

    private static final Pattern ITEM = Pattern.compile("(?:\\*|(\\w+)(?:-(\\w+))?)(?:/(\\d{1,9}))?");
    private static final int SUNDAY = 7;

    private final String label;
    private final int least;
    private final int most;

    CronField(String label, int least, int most) {
        this.label = label;
        this.least = least;
        this.most = most;
    }

    /** Bit N is set if the value N matches. Sunday is always bit 7, as {@link DayOfWeek} numbers it. */
    long parse(String text) {
        long values = 0;
        for (String item : text.split(",", -1)) {
            values |= item(item);
        }
        return this == DAY_OF_WEEK && (values & 1) != 0 ? values | 1L << SUNDAY : values;
    }

    private long item(String item) {
        Matcher parts = ITEM.matcher(item);
        if (!parts.matches()) {
            throw refuse(item, "is not a value, a range or a step", "Write it like *, 5, 1-5, */10 or 1,15.");
        }
        String from = parts.group(1);
        String to = parts.group(2);
        String step = parts.group(3);
        if (from != null && to == null && step != null) {
            throw refuse(item, "has a step without a range", "Write " + from + "-" + most + "/" + step + ".");
        }
        int first = from == null ? least : value(from);
        int last = from == null ? most : to == null ? first : value(to);
        if (this == DAY_OF_WEEK && last == 0 && first > 0) {
            last = SUNDAY;
        }
        if (first > last) {
            throw refuse(item, "runs backwards", "Write " + first + "-" + most + "," + least + "-" + last + ".");
        }
        int stride = step == null ? 1 : Integer.parseInt(step);
        if (stride == 0) {
            throw refuse(item, "has a step of 0", "A step is at least 1.");
        }
        long values = 0;
        for (int value = first; value <= last; value += stride) {
            values |= 1L << value;
        }
        return values;
    }

    private int value(String text) {
        List<String> names = names();
        String upper = text.toUpperCase(Locale.ROOT);
        int value = text.matches("\\d{1,9}")
                ? Integer.parseInt(text)
                : IntStream.range(0, names.size())
                        .filter(i -> names.get(i).equals(upper)
                                || names.get(i).substring(0, 3).equals(upper))
                        .map(i -> least + i)
                        .findFirst()
                        .orElse(-1);
        if (value < least || value > most) {
            String orName = names.isEmpty() ? "" : ", or a name such as " + (this == MONTH ? "jan" : "mon");
            throw refuse(text, "is not valid", "Give a number from " + least + " to " + most + orName + ".");
        }
        return value;
    }

    /** The names of the values, from the least. */
    private List<String> names() {
        return switch (this) {
            case MONTH -> Stream.of(Month.values()).map(Month::name).toList();
            case DAY_OF_WEEK ->
                IntStream.range(0, SUNDAY)
                        .mapToObj(days -> DayOfWeek.SUNDAY.plus(days).name())
                        .toList();
            case MINUTE, HOUR, DAY_OF_MONTH -> List.of();
        };
    }

    private InvalidInputException refuse(String text, String fault, String hint) {
        return new InvalidInputException("invalid_input", "cron: the " + label + " '" + text + "' " + fault, hint);
    }
}
