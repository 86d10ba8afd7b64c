package io.kanban.it.schedule;

import static io.kanban.it.schedule.ScheduleRacer.START;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import io.kanban.it.storage.Proof;
import io.kanban.testing.MovableClock;
import io.kanban.testing.PostgresCluster;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two hosts race through the minutes of a schedule, each on a clock of its own, and are killed again and again. */
@Tag("extended")
class ScheduleProofIT {
    private static final int INSTANTS = Proof.times(600, 10_000);
    private static final int ROUNDS = Proof.times(2, 12);
    private static final int TICKS_IN_A_ROUND = 15;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Random random = new Random(Long.getLong("proof.seed", 1));
    private final MovableClock clock = new MovableClock();

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void everyInstantFiresExactlyOnce(String database) {
        String location = database.equals("file")
                ? sandbox.board().toString()
                : PostgresCluster.shared().url(PostgresCluster.shared().newSchema());
        try (Board board = Kanban.at(location)
                .environment(Map.of("HOME", sandbox.home().toString()))
                .clock(clock)
                .openOrCreate()) {
            board.schedules()
                    .set(
                            "s",
                            NewSchedule.cron("* * * * *")
                                    .zone(ZoneId.of("Europe/Berlin"))
                                    .missed("all")
                                    .overlap("allow")
                                    .task(NewTask.titled("minute").build())
                                    .build());
            // The last share is left to the end, so that every kill meets a host that still has instants to fire.
            int share = INSTANTS / (ROUNDS + 1);
            for (int round = 0; round < ROUNDS; round++) {
                raceAndKill(location, round * share, share);
            }
            int fired = batches(board).size();
            assertTrue(fired > INSTANTS / 2, "the hosts fired only " + fired);

            clock.advance(Duration.between(clock.instant(), START.plusSeconds(60L * INSTANTS)));
            ScheduleRacer.makeRoom(board);
            do {
                BoardInternals.of(board).ticker().tick();
            } while (ScheduleRacer.makeRoom(board));

            List<String> expected = IntStream.rangeClosed(1, INSTANTS)
                    .mapToObj(minute -> "s@" + START.plusSeconds(60L * minute))
                    .toList();
            assertEquals(expected, batches(board));
            Proof.report(database + ": " + INSTANTS + " instants fired once each, through " + 2 * ROUNDS + " kills");
        }
    }

    private void raceAndKill(String location, int firstMinute, int minutes) {
        String step = Integer.toString(minutes * 60 / TICKS_IN_A_ROUND);
        List<Background> hosts = Stream.generate(() -> sandbox.java(
                                ScheduleRacer.class,
                                location,
                                "" + firstMinute,
                                step,
                                "" + random.nextLong(),
                                "" + INSTANTS)
                        .start())
                .limit(2)
                .toList();
        hosts.forEach(host -> host.awaitOutput("ready"));
        hosts.forEach(host -> host.send("go"));
        int firstDeath = firstMinute + random.nextInt(minutes);
        killAt(hosts.get(0), firstDeath, hosts);
        killAt(hosts.get(1), firstMinute + minutes, hosts);
    }

    /** The kill follows a poll, so it lands anywhere in the victim's next transactions. */
    private static void killAt(Background victim, int minute, List<Background> hosts) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(7))
                .atMost(Command.PATIENCE)
                .until(() -> !victim.isAlive() || hosts.stream().anyMatch(host -> hasReached(host, minute)));
        assertTrue(victim.isAlive(), victim::err);
        victim.kill();
    }

    private static boolean hasReached(Background host, int minute) {
        return host.out().lines().anyMatch(line -> line.matches("\\d+") && Integer.parseInt(line) >= minute);
    }

    private static List<String> batches(Board board) {
        return board.tasks()
                .list(TaskQuery.builder().build())
                .map(task -> task.batch().orElseThrow())
                .sorted()
                .toList();
    }
}
