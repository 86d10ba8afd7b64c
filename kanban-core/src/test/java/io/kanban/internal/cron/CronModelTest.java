package io.kanban.internal.cron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Compares {@link Cron} with a model that wakes every minute and reads the wall clock, as the cron daemon does. Random
 * expressions are tried around clock changes in every zone that Java knows.
 */
class CronModelTest {
    private static final int TRIALS_IN_A_ZONE = "long".equals(System.getProperty("proof")) ? 200 : 1;
    private static final Instant SINCE = Instant.parse("1985-01-01T00:00:00Z");
    private static final Duration EACH_SIDE = Duration.ofHours(30);

    private final Random random = new Random(20_270_131);

    /** A field's text, and the values that it was made from, so that the model needs no parser. */
    private record Field(String text, Set<Integer> values) {
        boolean isStar() {
            return text.startsWith("*");
        }
    }

    private record Model(Field minute, Field hour, Field day, Field month, Field weekday) {
        String text() {
            return String.join(" ", minute.text, hour.text, day.text, month.text, weekday.text);
        }

        List<Instant> firings(ZoneId zone, Instant after, Instant until) {
            List<Instant> firings = new ArrayList<>();
            LocalDateTime furthest = LocalDateTime.ofInstant(after, zone);
            for (Instant now = after.plusSeconds(60); !now.isAfter(until); now = now.plusSeconds(60)) {
                LocalDateTime shown = LocalDateTime.ofInstant(now, zone);
                boolean anyNewMatch = false;
                while (furthest.isBefore(shown)) {
                    furthest = furthest.plusMinutes(1);
                    anyNewMatch |= matches(furthest);
                }
                if ((minute.isStar() || hour.isStar()) ? matches(shown) : anyNewMatch) {
                    firings.add(now);
                }
            }
            return firings;
        }

        private boolean matches(LocalDateTime time) {
            int dayOfWeek = time.getDayOfWeek().getValue();
            boolean onDay = day.values.contains(time.getDayOfMonth());
            boolean onWeekday = weekday.values.contains(dayOfWeek) || weekday.values.contains(dayOfWeek % 7);
            return minute.values.contains(time.getMinute())
                    && hour.values.contains(time.getHour())
                    && month.values.contains(time.getMonthValue())
                    && ((day.isStar() || weekday.isStar()) ? (onDay && onWeekday) : (onDay || onWeekday));
        }
    }

    @Test
    void aroundClockChangesInEveryZone() {
        int firings = 0;
        for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            ZoneId zone = ZoneId.of(name);
            for (int trial = 0; trial < TRIALS_IN_A_ZONE; trial++) {
                Instant near = SINCE.plus(Duration.ofDays(random.nextInt(55 * 365)));
                ZoneOffsetTransition change = zone.getRules().nextTransition(near);
                firings += compare(zone, change == null ? near : change.getInstant());
            }
        }
        assertTrue(firings > 10_000, "the expressions fired only " + firings + " times");
    }

    @Test
    void whereAWholeDayWasSkipped() {
        for (int trial = 0; trial < 50; trial++) {
            compare(ZoneId.of("Pacific/Apia"), Instant.parse("2011-12-30T10:00:00Z"));
        }
    }

    private int compare(ZoneId zone, Instant middle) {
        LocalDateTime local = LocalDateTime.ofInstant(middle.minusSeconds(60), zone);
        Model model = new Model(
                field(0, 59, random.nextInt(60), 1),
                field(0, 23, (local.getHour() + random.nextInt(2)) % 24, 1),
                field(1, 31, local.getDayOfMonth(), 6),
                field(1, 12, local.getMonthValue(), 12),
                field(0, 7, local.getDayOfWeek().getValue(), 6));
        Instant after = middle.minus(EACH_SIDE);
        Instant until = middle.plus(EACH_SIDE);
        List<Instant> expected = model.firings(zone, after, until);
        Cron cron = new Cron(model.text(), zone);
        String place = model.text() + " in " + zone + " around " + middle;
        assertEquals(expected, cron.between(after, until).toList(), place);

        // A search must not depend on where it starts, such as in the second pass of a repeated hour.
        Instant start = middle.plusMillis(random.nextInt(4 * 3_600_000) - 2 * 3_600_000L);
        Optional<Instant> next = expected.stream().filter(start::isBefore).findFirst();
        assertEquals(next, cron.between(start, until).findFirst(), place + " from " + start);
        Optional<Instant> last =
                expected.stream().filter(time -> !time.isAfter(start)).reduce((earlier, later) -> later);
        assertEquals(last, cron.last(after, start), place + " until " + start);
        return expected.size();
    }

    /** A random field, which mostly includes a value that is of interest. */
    private Field field(int least, int most, int wanted, int oddsOfStar) {
        int step = 1 + random.nextInt(most / 2);
        int from = least + random.nextInt(wanted - least + 1);
        int to = wanted + random.nextInt(most - wanted + 1);
        return switch (random.nextInt(5 + oddsOfStar)) {
            case 0 -> new Field("" + wanted, Set.of(wanted));
            case 1 -> new Field(from + "," + wanted + "," + to, new TreeSet<>(List.of(from, wanted, to)));
            case 2 -> new Field(from + "-" + to, range(from, to, 1));
            case 3 -> new Field(from + "-" + to + "/" + step, range(from, to, step));
            case 4 -> new Field("*/" + step, range(least, most, step));
            default -> new Field("*", range(least, most, 1));
        };
    }

    private static Set<Integer> range(int from, int to, int step) {
        return IntStream.iterate(from, value -> value <= to, value -> value + step)
                .boxed()
                .collect(Collectors.toSet());
    }
}
