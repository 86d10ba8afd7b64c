package io.kanban.benchmark;

import static org.awaitility.Awaitility.await;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.it.Background;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How punctual a firing is, and what schedules cost while none is due. */
final class ScheduleRows {
    private static final int WARM_UP = 2;
    private static final int TARGET_MILLIS = 100;

    private ScheduleRows() {}

    /** From a firing's instant to the first command of its worker, beside many other schedules. */
    static List<Figure> firing(Bench bench) throws IOException {
        Sandbox sandbox = bench.sandbox();
        int others = bench.scale().of(10_000);
        int firings = WARM_UP + bench.scale().of(20);
        addIdleSchedules(sandbox.board(), others);
        bench.startDispatcher();
        Path starts = sandbox.write("starts", "");
        sandbox.kanban("schedule", "set", "tick", "--every", "1s", "--overlap", "allow", "--shell")
                .with("echo $KANBAN_SCHEDULED_AT $(date +%s%N) >> starts")
                .ok();
        await().pollInterval(Duration.ofMillis(700))
                .atMost(Duration.ofSeconds(120 + 2L * firings))
                .until(() -> Files.readAllLines(starts).size() > firings);
        Samples millis = new Samples();
        for (String line : Files.readAllLines(starts).subList(WARM_UP, firings)) {
            String[] fields = line.split(" ", 2);
            millis.add(
                    "delay",
                    Long.parseLong(fields[1]) / 1e6
                            - (double) Instant.parse(fields[0]).toEpochMilli());
        }
        String work = "A firing's instant to its worker's start, beside " + Figure.number(others) + " schedules";
        return List.of(
                Figure.atMost(1, work, " ms", millis.median("delay"), "the limit", TARGET_MILLIS),
                Figure.atMost(
                        1,
                        "The same, 90th percentile",
                        " ms",
                        millis.percentile("delay", 0.9),
                        "the limit",
                        TARGET_MILLIS));
    }

    /** Two dispatchers idle side by side, so that both meet the same load on the machine. */
    static List<Figure> idle(Bench bench) throws IOException, InterruptedException {
        int schedules = bench.scale().of(10_000);
        Sandbox sandbox = bench.sandbox();
        addIdleSchedules(sandbox.dir().resolve("without"), 0);
        addIdleSchedules(sandbox.dir().resolve("with"), schedules);
        // They start together, since a younger JVM has more left to compile.
        Background without = sandbox.kanban("dispatch", "--board", "without").start();
        Background with = sandbox.kanban("dispatch", "--board", "with").start();
        runOneTask(sandbox, "with");
        runOneTask(sandbox, "without");
        // A dispatcher's slowest timer in this span, its announcement on the board, has a period of 10 s.
        int seconds = bench.scale().of(20);
        Thread.sleep(1_000L * bench.scale().of(5)); // Compiling what the first task ran is not idling.
        Map<Path, Long> withoutBefore = cpuNanos(without);
        Map<Path, Long> withBefore = cpuNanos(with);
        Thread.sleep(1_000L * seconds);
        return List.of(Figure.atMost(
                1.25,
                "CPU time of an idle dispatcher with " + Figure.number(schedules) + " schedules",
                " ms/s",
                cpuMillisSince(withBefore, with) / seconds,
                "with none",
                cpuMillisSince(withoutBefore, without) / seconds));
    }

    private static void runOneTask(Sandbox sandbox, String name) {
        String task =
                sandbox.kanban("create", "--board", name, "--", "true").ok().text();
        sandbox.kanban("wait", "--board", name, task).ok();
    }

    private static void addIdleSchedules(Path directory, int count) {
        int farMonth = LocalDate.now(ZoneOffset.UTC).plusMonths(6).getMonthValue();
        try (Board board = Kanban.openOrCreate(directory)) {
            NewTask task = NewTask.builder().shell("true").build();
            for (int i = 0; i < count; i++) {
                String cron = i % 60 + " " + i / 60 % 24 + " " + (1 + i % 28) + " " + farMonth + " *";
                board.schedules()
                        .set("idle-" + i, NewSchedule.cron(cron).task(task).build());
            }
        }
    }

    private static double cpuMillisSince(Map<Path, Long> before, Background process) throws IOException {
        return cpuNanos(process).entrySet().stream()
                        .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                        .sum()
                / 1e6;
    }

    /** Each thread's time on a processor. The process's total comes in steps of 10 ms, which is too coarse here. */
    private static Map<Path, Long> cpuNanos(Background process) throws IOException {
        Map<Path, Long> nanos = new HashMap<>();
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + process.pid() + "/task"))) {
            for (Path thread : threads) {
                nanos.put(
                        thread,
                        Long.parseLong(
                                Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]));
            }
        }
        return nanos;
    }
}
