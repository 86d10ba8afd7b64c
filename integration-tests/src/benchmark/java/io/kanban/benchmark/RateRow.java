package io.kanban.benchmark;

import static org.awaitility.Awaitility.await;

import io.kanban.Board;
import io.kanban.CreatedTask;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.library.LimitedWorker;
import io.kanban.testing.PostgresCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** How much of a rate 16 worker processes use: on a file board, and on PostgreSQL as two hosts. */
final class RateRow {
    private static final int WORKERS = 16;
    /** For this many periods, sixteen new JVMs keep the processors busy with loading and compiling. */
    private static final int WARM_UP_PERIODS = 10;

    private static final Rate RATE = Rate.parse("20/s");

    private RateRow() {}

    static List<Figure> measure(Bench bench) {
        List<Figure> figures =
                new ArrayList<>(race(bench, bench.sandbox().board().toString(), "16 processes on a file board"));
        bench.peers().postgresql();
        try (PostgresCluster cluster = PostgresCluster.start()) {
            figures.addAll(race(bench, cluster.newBoardUrl(), "16 processes on two hosts"));
        }
        return figures;
    }

    private static List<Figure> race(Bench bench, String location, String who) {
        int count =
                RATE.runs() * (1 + WARM_UP_PERIODS + Math.max(1, bench.scale().of(15)));
        try (Board board = Kanban.at(location)
                .environment(Map.of("KANBAN_STATE_DIR", state(bench, 0)))
                .openOrCreate()) {
            board.lanes().setResource("api", api -> api.limit(WORKERS).rate(RATE));
            List<Background> workers = IntStream.range(0, WORKERS)
                    .mapToObj(number -> bench.sandbox()
                            .java(LimitedWorker.class, location, "1", "0")
                            .env("KANBAN_STATE_DIR", state(bench, number % 2))
                            .start()
                            .awaitOutput("ready"))
                    .toList();
            List<CreatedTask> tasks = board.tasks()
                    .createAll(Collections.nCopies(
                            count, NewTask.titled("call").resource("api").build()));
            await().pollInterval(Duration.ofSeconds(1))
                    .atMost(Command.PATIENCE)
                    .until(() -> board.stats().counts().get(TaskStatus.DONE) == count);
            workers.forEach(Background::kill);
            return figures(
                    who,
                    tasks.stream()
                            .flatMap(task -> board.tasks().runs(task.id()).stream())
                            .mapToLong(run -> run.startedAt().toEpochMilli())
                            .sorted()
                            .toArray());
        }
    }

    /** The gap between a start and the one that is N later is a period, if the rate is used in full. */
    private static List<Figure> figures(String who, long[] starts) {
        long period = RATE.period().toMillis();
        long[] gaps = IntStream.range(RATE.runs(), starts.length)
                .mapToLong(i -> starts[i] - starts[i - RATE.runs()])
                .toArray();
        long early = LongStream.of(gaps).filter(gap -> gap < period).count();
        double used = 100
                * period
                / LongStream.of(gaps)
                        .skip((long) WARM_UP_PERIODS * RATE.runs())
                        .average()
                        .orElseThrow();
        return List.of(
                new Figure(
                        "Use of a rate of " + RATE + " by " + who,
                        Figure.number(used) + "%",
                        "",
                        "",
                        "≥ 95%",
                        used >= 95),
                new Figure("Starts over that rate", Long.toString(early), "", "", "0", early == 0));
    }

    /** A host is a state directory, as far as a board can tell. */
    private static String state(Bench bench, int host) {
        return bench.sandbox().home().resolve("host" + host).toString();
    }
}
