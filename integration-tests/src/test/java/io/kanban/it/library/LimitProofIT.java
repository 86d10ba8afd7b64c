package io.kanban.it.library;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.Run;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import io.kanban.it.storage.Proof;
import io.kanban.testing.PostgresCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Worker processes race for limited tasks, fail some and are killed. The runs must then show every limit kept. */
@Tag("extended")
class LimitProofIT {
    private static final int WORKERS = Proof.times(3, 8);
    private static final int TASKS = Proof.times(240, 10_000);
    private static final int KILLS = Proof.times(2, 60);
    private static final int CUSTOMERS = 6;
    private static final Rate API_RATE = Rate.parse("3/100ms");
    private static final Rate LANE_RATE = Rate.parse("2/100ms");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Random random = new Random(Long.getLong("proof.seed", 1));

    @Test
    void onAFile() {
        prove(sandbox.board().toString());
    }

    @Test
    void onPostgres() {
        prove(PostgresCluster.shared().newBoardUrl());
    }

    private void prove(String location) {
        try (Board board = Kanban.at(location)
                .environment(Map.of("KANBAN_STATE_DIR", state()))
                .openOrCreate()) {
            board.lanes().set("lane0", lane -> lane.limit(1));
            board.lanes().set("lane1", lane -> lane.rate(LANE_RATE));
            board.lanes().setResource("api", api -> api.limit(2).rate(API_RATE));
            board.lanes()
                    .setResource("customer:", customer -> customer.prefix(true).ordered(true));
            List<Background> workers = new ArrayList<>(
                    Stream.generate(() -> worker(location)).limit(WORKERS).toList());
            workers.forEach(worker -> worker.awaitOutput("ready"));

            int each = TASKS / (KILLS + 1);
            for (int round = 0; round <= KILLS; round++) {
                board.tasks().createAll(Stream.generate(this::task).limit(each).toList());
                awaitDone(board, round * each + 1 + random.nextInt(each / 2));
                if (round < KILLS) {
                    workers.set(random.nextInt(WORKERS), worker(location)).kill();
                }
            }
            awaitDone(board, each * (KILLS + 1));
            workers.forEach(worker -> worker.closeInput().finish().expect(0));

            check(board);
            Proof.report(each * (KILLS + 1) + " tasks kept their limits through " + KILLS + " kills");
        }
    }

    private NewTask task() {
        NewTask.Builder task = NewTask.titled("job")
                .lane("lane" + random.nextInt(12))
                .priority(random.nextInt(3))
                .maxAttempts(100)
                .backoff(Duration.ofMillis(5));
        if (random.nextBoolean()) {
            task.resource("api");
        }
        return (random.nextBoolean() ? task.resource("customer:" + random.nextInt(CUSTOMERS)) : task).build();
    }

    private static void check(Board board) {
        Map<String, List<Run>> runs = new HashMap<>();
        board.tasks().list(TaskQuery.all()).forEach(task -> {
            List<Run> own = board.tasks().runs(task.id());
            Stream.concat(Stream.of(task.lane()), task.resources().stream())
                    .forEach(limiter -> runs.computeIfAbsent(limiter, name -> new ArrayList<>())
                            .addAll(own));
        });
        assertRate(API_RATE, runs.get("api"));
        assertRate(LANE_RATE, runs.get("lane1"));
        assertAtOnce(2, runs.get("api"));
        assertAtOnce(1, runs.get("lane0"));
        for (int customer = 0; customer < CUSTOMERS; customer++) {
            List<Run> own = runs.get("customer:" + customer);
            assertAtOnce(1, own);
            List<Long> order = own.stream()
                    .sorted(Comparator.comparingLong(Run::id))
                    .map(Run::taskId)
                    .toList();
            assertEquals(order.stream().sorted().toList(), order, "the order of customer " + customer);
        }
        assertEquals(List.of(), Boards.storeOf(board).read(read -> Invariants.violations(read.handle())));
    }

    private static void assertRate(Rate rate, List<Run> runs) {
        List<Instant> starts = runs.stream().map(Run::startedAt).sorted().toList();
        for (int i = rate.runs(); i < starts.size(); i++) {
            assertFalse(
                    starts.get(i).isBefore(starts.get(i - rate.runs()).plus(rate.period())),
                    "over " + rate + " at " + starts.get(i));
        }
    }

    /** Hosts read a server's clock with small errors, so an overlap must last longer than those to count. */
    private static void assertAtOnce(int limit, List<Run> runs) {
        for (Run run : runs) {
            Instant soonAfter = run.startedAt().plusMillis(2);
            long others = runs.stream()
                    .filter(other -> other.id() < run.id()
                            && other.endedAt().orElseThrow().isAfter(soonAfter))
                    .count();
            assertTrue(others < limit, "run " + run.id() + " started beside " + others);
        }
    }

    private static void awaitDone(Board board, int count) {
        await().pollInterval(Duration.ofMillis(50))
                .atMost(Command.PATIENCE)
                .until(() -> board.stats().counts().get(TaskStatus.DONE) >= count);
    }

    private Background worker(String location) {
        return sandbox.java(LimitedWorker.class, location, "3", "10")
                .env("KANBAN_STATE_DIR", state())
                .start();
    }

    private String state() {
        return sandbox.home().resolve("state").toString();
    }
}
