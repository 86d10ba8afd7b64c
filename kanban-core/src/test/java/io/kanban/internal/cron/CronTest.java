package io.kanban.internal.cron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    private static final ZoneId UTC = ZoneId.of("UTC");
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvFileSource(resources = "cases.tsv", delimiter = '\t', numLinesToSkip = 1)
    void itFollowsVixiesRules(String expression, ZoneId zone, Instant after, String firings) {
        if (firings.equals("never")) {
            assertEquals(Optional.empty(), new Cron(expression, zone).next(after));
            assertThrows(InvalidInputException.class, () -> Cron.checked(expression, zone));
            return;
        }
        List<Instant> expected =
                Stream.of(firings.split(" ")).map(Instant::parse).toList();
        assertEquals(expected, Cron.checked(expression, zone).upcoming(after, expected.size()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "@hourly | 0 * * * *",
                "@DAILY | 0 0 * * *",
                "@midnight | 0 0 * * *",
                "@weekly | 0 0 * * 7",
                "@monthly | 0 0 1 * *",
                "@yearly | 0 0 1 1 *",
                "@annually | 0 0 1 jan *",
                "0 9 * MAR-may,December Mon-FRI | 0 9 * 3,4,5,12 1,2,3,4,5",
                "0 9 * * fri-sun | 0 9 * * 0,5,6",
                "0 9 * * */2 | 0 9 * * 0,2,4,6",
                "10-40/15  09\t* * * | 10,25,40 9 * * *"
            })
    void spellingsOfOneThingFireAlike(String one, String other) {
        assertEquals(new Cron(other, UTC).upcoming(START, 200), new Cron(one, UTC).upcoming(START, 200));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "* * * * | needs 5 fields, and has 4",
                "0 0 2 * * * | needs 5 fields, and has 6",
                "60 * * * * | the minute '60'",
                "0 24 * * * | the hour '24'",
                "0 0 0 * * | the day of the month '0'",
                "0 0 * 13 * | the month '13'",
                "0 0 * * 8 | the day of the week '8'",
                "0 0 * * mo | the day of the week 'mo'",
                "0 0 L * * | the day of the month 'L'",
                "0 0 ? * * | is not a value",
                "1,,2 * * * * | is not a value",
                "*/0 * * * * | a step of 0",
                "5/15 * * * * | a step without a range",
                "0 22-2 * * * | runs backwards",
                "99999999999999 * * * * | is not valid",
                "@reboot | is not known",
                "0 0 31 4,6 * | never fires"
            })
    void aFaultIsNamed(String expression, String message) {
        String actual = assertThrows(InvalidInputException.class, () -> Cron.checked(expression, UTC))
                .getMessage();
        assertTrue(actual.contains(message), actual);
    }

    @Test
    void anExpressionThatMatchesOnlyInAGapNeverFires() {
        String secondSundayOfMarch = "* 2 8-14 3 */7";
        Cron.checked(secondSundayOfMarch, UTC);
        assertThrows(
                InvalidInputException.class, () -> Cron.checked(secondSundayOfMarch, ZoneId.of("America/New_York")));
    }

    @Test
    void theRarestDateIsFoundAndTimeEndsInTheYear9999() {
        assertEquals(
                Optional.of(Instant.parse("2128-02-29T00:00:00Z")),
                new Cron("0 0 29 2 */7", UTC).next(Instant.parse("2088-03-01T00:00:00Z")));
        assertEquals(List.of(), new Cron("@yearly", UTC).upcoming(Instant.parse("9999-06-01T00:00:00Z"), 5));
    }

    @Test
    void anIntervalCountsFromTheEpoch() {
        Interval interval = Interval.of(Duration.ofMinutes(15));
        assertEquals(List.of(START.plusSeconds(900), START.plusSeconds(1_800)), interval.upcoming(START, 2));
        assertEquals(4, interval.count(START, START.plusSeconds(3_600)));
        assertEquals(Optional.of(START.plusSeconds(2_700)), interval.last(START, START.plusMillis(3_599_999)));
        assertThrows(InvalidInputException.class, () -> Interval.of(Duration.ofMillis(1_500)));
        assertThrows(InvalidInputException.class, () -> Interval.of(Duration.ZERO));
    }
}
