package io.kanban.benchmark;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.TaskStatus;
import io.kanban.Wait;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.store.schema.Tables;
import io.kanban.it.Background;
import io.kanban.it.Command;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;

/** Whether work that cannot start slows a claim, or keeps an idle dispatcher busy. */
final class AdmissionRows {
    private static final int CHUNK = 20_000;
    private static final int SMALL = 1_000;
    private static final int BEHIND_EACH = 100;
    private static final ClaimRequest FOR_A_DAY =
            ClaimRequest.builder().lease(Duration.ofDays(1)).build();
    private static final DispatchRequest ANYTHING = new DispatchRequest(List.of(), null, 4, Set.of());

    private AdmissionRows() {}

    static List<Figure> fullResources(Bench bench) {
        int count = bench.scale().of(1_000_000);
        String what = Figure.number(count) + " behind " + Figure.number(Math.ceil((double) count / BEHIND_EACH))
                + " full resources";
        return measure(bench, what, count, "1,000 behind 10", SMALL, (board, tasks) -> {
            int resources = (tasks + BEHIND_EACH - 1) / BEHIND_EACH;
            add(board, resources, number -> NewTask.titled("holder").resource("user:" + number));
            assertEquals(
                    resources, board.claims().claimMany(FOR_A_DAY, resources).size());
            add(board, tasks, number -> urgent(number).resource("user:" + number % resources));
        });
    }

    static List<Figure> spentRate(Bench bench) {
        int count = bench.scale().of(1_000_000);
        return measure(bench, Figure.number(count) + " behind a spent rate", count, "1,000", SMALL, (board, tasks) -> {
            board.lanes().setResource("api", api -> api.limit(10).rate(Rate.parse("1/d")));
            add(board, 1, number -> NewTask.titled("spender").resource("api"));
            board.claims()
                    .complete(board.claims().claim(FOR_A_DAY).orElseThrow().ref(), null);
            add(board, tasks, number -> urgent(number).resource("api"));
        });
    }

    static List<Figure> manyLanes(Bench bench) {
        int count = bench.scale().of(5_000);
        return measure(
                bench,
                Figure.number(count) + " lanes with ready work",
                count,
                "1 lane",
                1,
                (board, lanes) -> add(
                        board,
                        lanes * 4,
                        number -> NewTask.titled("later").priority(-1).lane("lane" + number % lanes)));
    }

    /** One task is really suspended. The others are copies of its rows, which takes seconds and not minutes. */
    static List<Figure> suspended(Bench bench) {
        int count = bench.scale().of(1_000_000);
        return measure(bench, Figure.number(count) + " suspended", count, "1,000", SMALL, (board, tasks) -> {
            add(board, 1, number -> NewTask.titled("waiter").priority(1));
            board.claims().await(board.claims().claim(FOR_A_DAY).orElseThrow().ref(), Wait.forSignal("shipped"));
            Boards.storeOf(board).write(transaction -> {
                copyFirstTask(transaction.handle(), "tasks", tasks);
                Tables.ownedByTasks(transaction.format()).stream()
                        .filter(table -> !table.name().equals("events"))
                        .forEach(table -> copyFirstTask(transaction.handle(), table.name(), tasks));
                transaction.eventBuffer().count("default", TaskStatus.TODO, tasks - 1);
                return true;
            });
            assertEquals(tasks, board.stats().counts().get(TaskStatus.TODO));
        });
    }

    /** The table has no rows but those of the first task, whose run is also the first. */
    private static void copyFirstTask(Handle handle, String table, int tasks) {
        String columns =
                handle.select("SELECT name FROM pragma_table_info(?)", table).mapTo(String.class).list().stream()
                        .map(column ->
                                Set.of("id", "task_id").contains(column) ? "copies.n" : "original.\"" + column + "\"")
                        .collect(Collectors.joining(", "));
        handle.execute(
                "WITH RECURSIVE copies (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)"
                        + " INSERT INTO " + table + " SELECT " + columns + " FROM " + table
                        + " original, copies WHERE n <= ?",
                tasks,
                tasks);
    }

    /** It outranks the measured task. Half have a command, so that the dispatcher must get past them too. */
    private static NewTask.Builder urgent(int number) {
        NewTask.Builder task = NewTask.titled("backlog").priority(1);
        return number % 7 < 3 ? task.command(List.of("true")) : task;
    }

    private static void add(Board board, int count, IntFunction<NewTask.Builder> task) {
        for (int from = 0; from < count; from += CHUNK) {
            board.tasks()
                    .createAll(IntStream.range(from, Math.min(count, from + CHUNK))
                            .mapToObj(number -> task.apply(number).build())
                            .toList());
        }
    }

    private static List<Figure> measure(
            Bench bench, String what, int size, String beside, int smallSize, ObjIntConsumer<Board> fill) {
        Samples millis = new Samples();
        try (Board small = Kanban.openOrCreate(bench.sandbox().dir().resolve("small"));
                Board large = Kanban.openOrCreate(bench.sandbox().board())) {
            fill.accept(small, smallSize);
            fill.accept(large, size);
            settle(small);
            System.err.printf("  the first claims, which put the backlog away, took %.1f s%n", settle(large));
            for (int round = 0; round < Math.max(50, bench.scale().of(500)); round++) {
                millis.add("small", claimMillis(small));
                millis.add("large", claimMillis(large));
            }
        }
        double percent = idlePercent(bench);
        return List.of(
                Figure.atMost(
                        1.5,
                        "claim beside " + what,
                        " ms",
                        millis.median("large"),
                        "beside " + beside,
                        millis.median("small")),
                new Figure(
                        "An idle dispatcher there",
                        Figure.number(percent) + "% of a core",
                        "",
                        "",
                        "< 1%",
                        percent < 1));
    }

    /** Lets both kinds of claimer meet the backlog once, and returns the seconds that it took. */
    private static double settle(Board board) {
        long start = System.nanoTime();
        claimMillis(board);
        Supervision supervision = BoardInternals.of(board).supervision();
        while (supervision.outlook(ANYTHING).claimable()) {
            assertEquals(List.of(), supervision.pass(List.of(), ANYTHING).claimed());
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static double claimMillis(Board board) {
        long id = board.tasks().create(NewTask.titled("job").build()).id();
        long start = System.nanoTime();
        Claim claim = board.claims().claim(ClaimRequest.any()).orElseThrow();
        double millis = (System.nanoTime() - start) / 1e6;
        assertEquals(id, claim.task().id());
        board.claims().complete(claim.ref(), null);
        return millis;
    }

    /** The median of several windows, which leaves out the checks and the backup with which a dispatcher begins. */
    private static double idlePercent(Bench bench) {
        Background dispatcher =
                bench.sandbox().kanban("dispatch", "--workers", "4").start();
        bench.sandbox()
                .kanban(
                        "wait",
                        bench.sandbox().kanban("create", "--", "true").ok().text())
                .ok();
        ProcessHandle process = ProcessHandle.of(dispatcher.pid()).orElseThrow();
        Duration window = Duration.ofMillis(Math.max(1_000, bench.scale().of(5_000)));
        Samples percent = new Samples();
        for (int round = 0; round < 5; round++) {
            Duration before = process.info().totalCpuDuration().orElseThrow();
            await().during(window).atMost(Command.PATIENCE).until(dispatcher::isAlive);
            Duration used = process.info().totalCpuDuration().orElseThrow().minus(before);
            percent.add("idle", 100.0 * used.toMillis() / window.toMillis());
        }
        dispatcher.kill();
        return percent.median("idle");
    }
}
