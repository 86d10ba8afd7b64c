package io.kanban.it.web;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Completion;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Fills boards of any size, a multiple of 1,000, in the shapes that the views find hardest. Half of the work is done. */
final class LargeBoards {
    /** In a matrix or among subtasks, the task that comes before them all. */
    static final long BEFORE = 1;

    /** The task that comes after them all. */
    static final long AFTER = 2;

    private static final int CHUNK = 500;

    private LargeBoards() {}

    /** Batches of 100, each in its own lane. Each task has a label and a resource, and every tenth of those left waits for an earlier one. */
    static void manyBatches(Board board, int size) {
        inChunks(size, board.tasks()::createAll, id -> {
            NewTask.Builder task = NewTask.titled("Render invoice " + id)
                    .lane("lane-" + id / 100)
                    .label("team-" + id % 7)
                    .batch("night-" + id / 100);
            if (id <= size / 2) {
                return task;
            }
            task.resource("customer-" + id);
            return id % 10 == 0 ? task.after(id - CHUNK) : task;
        });
        finish(board, size / 2);
        Instant now = Instant.now();
        NewTask job = NewTask.titled("job").resource("gpu").build();
        board.schedules()
                .set(
                        "nightly",
                        NewSchedule.cron("@daily").overlap("allow").task(job).build());
        board.schedules().backfill("nightly", now.minus(Duration.ofDays(30)), now);
        board.hooks().set("alerts", hook -> hook.on("failed").toLane("alerts"));
        IntStream.range(0, 30).forEach(each -> board.hooks().test("alerts"));
    }

    /** Only a pipeline file can give one task so many parents. */
    static String matrix(int size) {
        return String.format(
                Locale.ROOT,
                """
                tasks:
                  fetch: {title: fetch}
                  publish: {title: publish, after: test}
                  test: {title: test, after: fetch, matrix: {A: %s, B: %s}}
                """,
                IntStream.range(0, size / 1_000).boxed().toList(),
                IntStream.range(0, 1_000).boxed().toList());
    }

    static void subtasks(Board board, int size) {
        board.tasks().create(step("fetch").build());
        board.tasks().create(step("publish").after(BEFORE).build());
        ClaimRef spawner = board.claims().claimTask(BEFORE, ClaimRequest.any()).ref();
        inChunks(size, some -> board.claims().spawnAll(spawner, some), shard -> NewTask.titled("shard " + shard));
        board.claims().await(spawner, Wait.forSubtasks());
        finishHalf(board, size);
    }

    /** It also leaves one task running, and one blocked. */
    static void finishHalf(Board board, int size) {
        finish(board, size / 2);
        List<Claim> two = board.claims().claimMany(ClaimRequest.any(), 2);
        board.claims().block(two.get(0).ref(), "which key?");
    }

    /** Claims and completes the next tasks. */
    static void finish(Board board, int count) {
        for (int left = count; left > 0; left -= CHUNK) {
            List<Claim> claims = board.claims().claimMany(ClaimRequest.any(), Math.min(left, CHUNK));
            board.claims()
                    .completeAll(claims.stream()
                            .map(claim -> Completion.of(claim.ref()))
                            .toList());
        }
    }

    private static NewTask.Builder step(String key) {
        return NewTask.titled(key).key(key).batch("huge");
    }

    private static void inChunks(int size, Consumer<List<NewTask>> create, IntFunction<NewTask.Builder> task) {
        for (int from = 1; from <= size; from += CHUNK) {
            create.accept(IntStream.range(from, from + CHUNK)
                    .mapToObj(number -> task.apply(number).build())
                    .toList());
        }
    }
}
