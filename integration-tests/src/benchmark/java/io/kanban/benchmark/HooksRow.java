package io.kanban.benchmark;

import static org.awaitility.Awaitility.await;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.testing.Receiver;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/** A burst of failures on a board whose hook posts each of them, beside the same burst on a board with no hook. */
final class HooksRow {
    private static final String WITH = "with a hook";
    private static final String WITHOUT = "no hook";

    private final Samples seconds = new Samples();
    private final Samples writeMillis = new Samples();

    private HooksRow() {}

    static List<Figure> measure(Bench bench) throws Exception {
        int count = bench.scale().of(10_000);
        HooksRow row = new HooksRow();
        for (int round = 0; round < bench.scale().of(3); round++) {
            for (String setting : List.of(WITHOUT, WITH)) {
                try (Board board = Kanban.openOrCreate(bench.sandbox().dir().resolve(setting + round))) {
                    row.burst(board, setting, count);
                }
            }
        }
        String burst = Figure.number(count) + " failures";
        return List.of(
                // A delivery is a second task with a post, so twice the time would be the least.
                Figure.atMost(
                        5,
                        burst + ", until the last is posted",
                        " s",
                        row.seconds.median(WITH),
                        WITHOUT,
                        row.seconds.median(WITHOUT)),
                Figure.atMost(
                        5,
                        "Another writer's create meanwhile, 99th percentile",
                        " ms",
                        row.writeMillis.percentile(WITH, 0.99),
                        WITHOUT,
                        row.writeMillis.percentile(WITHOUT, 0.99)));
    }

    private void burst(Board board, String setting, int count) throws Exception {
        try (Receiver receiver = new Receiver()) {
            if (setting.equals(WITH)) {
                board.hooks().set("team", hook -> hook.on("failed").url(receiver.url()));
            }
            board.tasks()
                    .createAll(Collections.nCopies(
                            count, NewTask.titled("doomed").lane("burst").build()));
            TaskQuery unstarted = TaskQuery.builder()
                    .lane("burst")
                    .status(TaskStatus.READY)
                    .limit(1)
                    .build();
            Callable<Boolean> over = setting.equals(WITH)
                    ? () -> receiver.posts().size() >= count
                    : () -> board.tasks().list(unstarted).findAny().isEmpty();
            long start = System.nanoTime();
            try (Worker worker =
                    Worker.on(board).lane("burst").concurrency(4).start(job -> Outcome.failedPermanently("no"))) {
                await().pollInSameThread()
                        .pollInterval(Duration.ofMillis(20))
                        .atMost(Duration.ofMinutes(30))
                        .until(() -> {
                            long asked = System.nanoTime();
                            board.tasks().create(NewTask.titled("bystander").build());
                            writeMillis.add(setting, (System.nanoTime() - asked) / 1e6);
                            return over.call();
                        });
                worker.awaitIdle();
            }
            seconds.add(setting, (System.nanoTime() - start) / 1e9);
        }
    }
}
