package io.kanban.format.time;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.InvalidInputException;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Shell;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Local times mean what they mean to {@code date}. */
class ZoneTest extends CommandTest {
    private static final Path ZONES = Path.of("/usr/share/zoneinfo");

    /** Both seasons, the hours around some changes of the clocks, and a year past the end of a zone file's table. */
    private static final List<String> TIMES = List.of(
            "2027-01-15 09:00:00",
            "2027-07-01 09:00:00",
            "2027-03-28 01:59:59",
            "2027-03-28 03:00:00",
            "2027-10-31 03:00:00",
            "2028-02-29 12:00:00",
            "2028-03-01 12:00:00",
            "2028-10-27 00:00:00",
            "2061-07-01 09:00:00");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UTC+3",
                ":UTC+3",
                "GMT-3",
                "",
                "utc",
                "EST",
                "EST5EDT",
                "<+0330>-3:30",
                "AAA-23:59:59",
                "CET-1CEST,M3.5.0,M10.5.0/3",
                "AEST-10AEDT,M10.1.0,M4.1.0/3",
                "IST-2IDT,M3.4.4/26,M10.5.0",
                "<-02>2<-01>,M3.5.0/-1,M10.5.0/0",
                "AAA3BBB1:30,J60,300/5",
                "AAA3BBB,59,J300",
                ":Asia/Tokyo",
                "Africa/Casablanca",
                "Australia/Lord_Howe",
                ":/usr/share/zoneinfo/Europe/Paris"
            })
    void agreesWithDate(String zone) throws Exception {
        assertAgrees(shell.with("TZ", zone));
    }

    @Test
    void aTimeThatTheClocksSkipIsRefused() {
        Zone zone = Zone.of(Map.of("TZ", "America/Sao_Paulo"));
        InvalidInputException refusal = assertThrows(
                InvalidInputException.class,
                () -> Times.parse("--not-before", "2018-11-04 00:30", Instant.EPOCH, zone));
        assertEquals(
                "--not-before: '2018-11-04 00:30' is skipped when the clocks change in America/Sao_Paulo",
                refusal.getMessage());
        assertEquals(
                Instant.parse("2018-11-04T03:00:00Z"), Times.parse("--not-before", "2018-11-04", Instant.EPOCH, zone));
    }

    @Test
    void aZoneFileMayBeAnywhere() throws Exception {
        assumeTrue(Files.isDirectory(ZONES) || System.getenv("CI") != null, "tzdata is not installed");
        Path copy = Files.copy(ZONES.resolve("America/Santiago"), folder.resolve("localtime"));
        assertAgrees(shell.with("TZ", ":" + copy));
        assertAgrees(shell.with("TZ", "localtime").with("TZDIR", folder.toString()));
    }

    @Test
    void aZonesNameNeedsNoZoneFiles() {
        shell.with("TZ", "Asia/Tokyo")
                .with("TZDIR", folder.toString())
                .run("create", "x", "--json", "--not-before", "2027-07-01 09:00")
                .prints("2027-07-01T00:00:00.000Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"IST", "+03:00", "Europe/Pariss", "/dev/zero", "/etc/passwd", "AAA3BBB,M13.1.0,M1.1.0"})
    void aZoneThatMeansNothingIsRefusedOnlyWhereItWouldDecideATime(String zone) {
        Shell lost = shell.with("TZ", zone);
        lost.run("create", "x", "--not-before", "2027-07-01 09:00").fails(2, "TZ", zone);
        lost.withStdin("{\"title\":\"x\",\"not_before\":\"2027-07-01\"}")
                .run("import", "-")
                .fails(2, "TZ", zone);
        lost.run("create", "x", "--not-before", "2h").ok();
        lost.run(
                        "show",
                        lost.run("create", "x", "--not-before", "2027-07-01T09:00Z")
                                .id())
                .prints("2027-07-01 09:00:00");
    }

    private void assertAgrees(Shell zoned) throws IOException, InterruptedException {
        ProcessBuilder date = new ProcessBuilder("date", "-f", "-", "+%s");
        date.environment().putAll(zoned.environment());
        Process process = date.start();
        try (var input = process.getOutputStream()) {
            input.write(String.join("\n", TIMES).getBytes(StandardCharsets.UTF_8));
        }
        List<String> seconds = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .toList();
        assumeTrue(
                (process.waitFor() == 0 && Files.isDirectory(ZONES)) || System.getenv("CI") != null,
                "GNU date and tzdata are needed");
        assertEquals(TIMES.size(), seconds.size(), "date refused a time");
        for (int i = 0; i < TIMES.size(); i++) {
            long id = zoned.run("create", "x", "--not-before", TIMES.get(i)).id();
            assertEquals(
                    Instant.ofEpochSecond(Long.parseLong(seconds.get(i))),
                    board.tasks().get(id).notBefore().orElseThrow(),
                    TIMES.get(i));
            zoned.run("show", id).prints(TIMES.get(i));
        }
    }
}
