package io.kanban.format.field;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.InvalidInputException;
import io.kanban.format.file.FormulaGuard;
import io.kanban.format.time.Zone;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingsTest {
    private final Dates dates =
            new Dates(Instant.parse("2026-01-01T00:00:00Z"), Zone.of(Map.of("TZ", "Europe/Berlin")));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-31T13:30:00.000Z",
                "2026-01-31 13:30Z",
                "2026-01-31T19:00:00+05:30",
                "2026-01-31 14:30:00 +0100",
                "2026-01-31 08:30:00-05",
                "2026-01-31 13:30:00 UTC",
                "2026-01-31T14:30",
                "2026/1/31 14:30",
                "31/01/2026 14:30",
                "1/31/2026 2:30 PM",
                "31.01.2026, 14:30",
                "31-Jan-2026 14:30",
                "January 31st, 2026 at 2:30\u202fp.m.",
                "Sat, 31 Jan 2026 13:30:00 GMT",
                "1769866200",
                "1769866200000",
                "30d13h30m",
                "2640600"
            })
    void readsTheSameTime(String text) {
        assertEquals(Instant.parse("2026-01-31T13:30:00Z"), dates.timeOrDelay("not_before", text));
    }

    @ParameterizedTest
    @CsvSource({
        "03/04/2026, day or the month",
        "3-4-2026 10:00, day or the month",
        "46053, a date saved as a number",
        "46053.5, a date saved as a number",
        "20260131, a date saved as a number",
        "2026040314, a date saved as a number",
        "202604031430, a date saved as a number",
        "20260403143000, a date saved as a number",
        "31/01/26, four-digit year",
        "2026-01-31 10:00 CST, time zone",
        "2026-02-30, not a real date",
        "2026-02-30T00:00:00.000Z, not a real date",
        "2026-03-29 02:30, is skipped",
        "2026-10-25 02:30, comes twice",
        "1969-12-31, 1970",
        "tomorrow, not a date"
    })
    void refusesATimeByName(String text, String cause) {
        String message = assertThrows(InvalidInputException.class, () -> dates.timeOrDelay("not_before", text))
                .getMessage();

        assertTrue(message.startsWith("not_before") && message.contains(cause), message);
    }

    @Test
    void remembersThatItAssumedAZone() {
        dates.time("at", "2026-01-31T10:00Z");
        assertEquals(Optional.empty(), dates.assumedZone());

        assertEquals(Instant.parse("2026-04-02T22:00:00Z"), dates.time("at", "03.04.2026"));
        assertEquals(Optional.of("Europe/Berlin"), dates.assumedZone().map(Zone::toString));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-1234.5",
                "−1234.5",
                "-1,234.5",
                "-1.234,5",
                "-1\u00a0234,5",
                "-1234,5",
                "-1.2345E+03",
                "-１２３４.５"
            })
    void readsTheSameNumber(String text) {
        assertEquals(0, new BigDecimal("-1234.5").compareTo(Numbers.decimal("n", text)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1.000", "1,000", "1.5", "NaN", "n/a", "#REF!", "(3)", "3-", "1,2,3", "3000000000", "1e400"})
    void refusesWhatIsNotPlainlyAWholeNumber(String text) {
        assertThrows(InvalidInputException.class, () -> Numbers.smallWhole("priority", text));
    }

    @Test
    void readsListsAndVariablesFromCells() {
        assertEquals(List.of("a b", "c", "d"), Values.list("labels", " a b, c;d,"));
        assertEquals(List.of("a,b"), Values.list("labels", "[\"a,b\"]"));
        assertEquals(List.of("[x] urgent"), Values.list("labels", "[x] urgent"));
        assertThrows(InvalidInputException.class, () -> Values.list("labels", "['a', 'b']"));
        assertThrows(InvalidInputException.class, () -> Values.list("resources", "[gpu]"));
        assertEquals(List.of("1", "22"), Values.references("after", "1 22"));
        assertEquals(Map.of("A", "1", "B", "x=y"), Values.variables("env", "A=1\nB=x=y"));
        assertThrows(InvalidInputException.class, () -> Values.variables("env", "A=1, B=2"));
        assertEquals(Duration.ofMinutes(90), Values.duration("timeout", "1h 30m"));
    }

    @Test
    void anApostropheOfTheUsersOwnStays() {
        assertEquals("'tis", FormulaGuard.remove("'tis"));
        assertEquals("'my program' --flag", FormulaGuard.remove("'my program' --flag"));
    }
}
