package io.kanban.it.dispatch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.TaskStatus;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.it.Background;
import io.kanban.it.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Short by default, and long with {@code -Dproof=long}. */
@Tag("extended")
class SupervisionProofIT extends DispatchTestBase {
    /**
     * The lock is inherited by a child in a session of its own that outlasts a killed worker, so it is free only when
     * the whole attempt is gone.
     */
    private static final String GUARDED = """
            exec 8>>locks/$KANBAN_TASK
            flock -n 8; [ $? = 1 ] && echo $KANBAN_TASK >> overlaps
            setsid sleep 600 &
            sleep 0.0$((KANBAN_TASK % 10))
            kill $!
            echo $KANBAN_TASK $KANBAN_ATTEMPT >> finished""";

    private static final int SLOTS = 8;

    private final Random random = new Random(Long.getLong("proof.seed", 1));

    private void addAll(int count, NewTask.Builder task) {
        board.tasks().createAll(Collections.nCopies(count, task.build()));
    }

    private long done() {
        return board.stats().counts().get(TaskStatus.DONE);
    }

    private static void report(String line) {
        System.out.println("proof: " + line);
    }

    @Test
    void randomKillsOfWorkersKeepersAndDispatchersCauseNoOverlapAndNoLoss() throws IOException {
        Programs.require("flock");
        int tasks = LONG ? 10_000 : 200;
        Files.createDirectory(sandbox.dir().resolve("locks"));
        addAll(tasks, shell(GUARDED).maxAttempts(1_000));
        String[] options = {"--workers=" + SLOTS, "--crash-grace=0"};
        Background dispatcher = dispatch(options);
        int dispatchers = 0;
        int kills = 0;
        for (long done = 0, restartAt = 30; done < tasks; done = done()) {
            if (done >= restartAt) {
                dispatcher.signal(random.nextInt(4) == 0 ? "TERM" : "KILL").finish();
                dispatchers++;
                kills += killSomeAttempt();
                dispatcher = dispatch(options);
                restartAt = done + random.nextInt(LONG ? 200 : 80);
            }
            kills += killSomeAttempt();
            long next = Math.min(tasks, done + 1 + random.nextInt(10));
            eventually().until(() -> done() >= next);
        }

        assertFalse(Files.exists(sandbox.dir().resolve("overlaps")), "an attempt began beside another");
        Set<String> finished = Set.copyOf(Files.readAllLines(sandbox.dir().resolve("finished")));
        Map<String, Integer> outcomes = new TreeMap<>();
        for (long id = 1; id <= tasks; id++) {
            List<Run> runs = runs(id);
            runs.forEach(run -> outcomes.merge(run.outcome().orElseThrow(), 1, Integer::sum));
            assertTrue(finished.contains(id + " " + runs.size()), "task " + id + " is done, but did not finish");
        }
        assertEquals(tasks, outcomes.get("completed"));
        int charged = outcomes.getOrDefault("failed", 0) + outcomes.getOrDefault("crashed", 0);
        assertTrue(charged > 0 && charged <= kills, charged + " attempts were charged for " + kills + " kills");
        assertEquals(List.of(), LiveAttempts.in(sandbox.board().resolve("run")));
        report(tasks + " tasks, " + dispatchers + " dispatchers and " + kills + " attempts killed: " + outcomes);
    }

    /** Kills a worker, its keeper or both, as a run file of this board names them. */
    private int killSomeAttempt() throws IOException {
        Path directory = sandbox.board().resolve("run");
        List<Long> ids = RunFile.runIds(directory);
        Optional<RunFile.Phase> phase = ids.isEmpty()
                ? Optional.empty()
                : RunFile.of(directory, ids.get(random.nextInt(ids.size())))
                        .read()
                        .map(RunFile.Contents::current);
        if (phase.isEmpty() || phase.get().exit() != null) {
            return 0;
        }
        int choice = random.nextInt(3);
        if (choice != 0) {
            Processes.signal(phase.get().keeper(), true);
        }
        if (choice != 1 && phase.get().worker() != null) {
            Processes.signal(phase.get().worker(), true);
        }
        return 1;
    }

    @Test
    void suspendsAndSwappedBoardsCauseNoOverlapAndNoWrongOutcome() throws IOException {
        Programs.require("flock");
        int tasks = LONG ? 10_000 : 200;
        Duration timeout = Duration.ofSeconds(6);
        Files.createDirectory(sandbox.dir().resolve("locks"));
        // Two kinds of end, so that one which lands on another task shows.
        addAll(
                tasks,
                shell(GUARDED + "\nexit $((KANBAN_TASK % 3 == 0 ? 78 : 0))")
                        .timeout(timeout)
                        .maxAttempts(1_000));
        Background dispatcher = dispatch("--workers=" + SLOTS, "--crash-grace=0");
        Set<Long> openInACopy = new HashSet<>();
        int swaps = 0;
        for (; awaitMoreEnded(tasks, 25 + random.nextInt(20)) < tasks; swaps++) {
            // A copy is sound only while nothing writes.
            dispatcher.signal("STOP");
            sandbox.shell("cp -a .kanban copy").ok();
            Instant resume = Instant.now().plus(swaps % 20 == 0 ? timeout : Duration.ofMillis(random.nextInt(300)));
            try (Board copy = Kanban.open(sandbox.dir().resolve("copy"))) {
                BoardInternals.of(copy)
                        .supervision()
                        .holding()
                        .forEach(held -> openInACopy.add(held.run().id()));
            }
            eventually().until(() -> Instant.now().isAfter(resume));
            dispatcher.signal("CONT");

            awaitMoreEnded(tasks, 1 + random.nextInt(15));
            assertOnlyTrueOutcomes(tasks, openInACopy);
            board.close();
            // A write that was under way may still rename a file in the old board, which makes the first rm fail.
            String swap = "mv .kanban old && mv copy .kanban && (rm -rf old || rm -rf old)";
            String suspended = "kill -STOP %1$d; %2$s; kill -CONT %1$d".formatted(dispatcher.pid(), swap);
            sandbox.shell(random.nextBoolean() ? swap : suspended).ok();
            board = Kanban.open(sandbox.board());
        }

        assertFalse(Files.exists(sandbox.dir().resolve("overlaps")), "an attempt began beside another");
        Map<String, Integer> outcomes = assertOnlyTrueOutcomes(tasks, openInACopy);
        assertEquals(tasks - tasks / 3, outcomes.get("completed"));
        assertEquals(tasks / 3, outcomes.get("failed"));
        assertTrue(swaps > 0);
        eventually().until(() -> LiveAttempts.in(sandbox.board().resolve("run")).isEmpty());
        report(tasks + " tasks, " + swaps + " boards swapped: " + outcomes);
    }

    private long ended() {
        Map<TaskStatus, Long> counts = board.stats().counts();
        return counts.get(TaskStatus.DONE) + counts.get(TaskStatus.FAILED);
    }

    private long awaitMoreEnded(int tasks, int more) {
        long target = Math.min(tasks, ended() + more);
        return eventually().until(this::ended, ended -> ended >= target);
    }

    /** No worker is killed or slow. Only a run that a copy shows as open may have lost its exit with the other board. */
    private Map<String, Integer> assertOnlyTrueOutcomes(int tasks, Set<Long> openInACopy) throws IOException {
        List<Run> runs = LongStream.rangeClosed(1, tasks)
                .mapToObj(this::runs)
                .flatMap(List::stream)
                .filter(run -> run.outcome().isPresent())
                .toList();
        Set<String> finished = Set.copyOf(Files.readAllLines(sandbox.dir().resolve("finished")));
        Map<String, Integer> outcomes = new TreeMap<>();
        for (Run run : runs) {
            String outcome = run.outcome().orElseThrow();
            String name = "task " + run.taskId() + ", run " + run.number() + ", " + outcome + ": " + run.error();
            outcomes.merge(outcome, 1, Integer::sum);
            if (outcome.equals("crashed")) {
                assertTrue(openInACopy.contains(run.id()), name);
            } else if (!outcome.equals("released")) {
                assertEquals(run.taskId() % 3 == 0 ? "failed" : "completed", outcome, name);
                assertEquals(run.taskId() % 3 == 0 ? 78 : 0, run.exitCode().orElseThrow(), name);
                assertTrue(finished.contains(run.taskId() + " " + run.number()), name);
            }
        }
        return outcomes;
    }

    private record Usage(long descriptors, long threads, long heapKib) {}

    @Test
    void descriptorsThreadsZombiesAndHeapStayLevel() throws IOException {
        int spawns = LONG ? 10_000 : 1_000;
        Background dispatcher = sandbox.shell("ulimit -n 256 && exec kanban dispatch --workers " + SLOTS)
                .start()
                .awaitOutput("dispatching");
        Usage before = usageAfter(spawns / 2, dispatcher);
        Usage after = usageAfter(spawns, dispatcher);
        report("after " + spawns / 2 + " spawns " + before + "; after " + spawns + " more " + after);
        // The pools hold up to one keeper and one spare thread a slot, and may not have been full before.
        assertTrue(after.descriptors() <= before.descriptors() + 2 * SLOTS, before + " " + after);
        assertTrue(after.threads() <= before.threads() + 3 * SLOTS, before + " " + after);
        assertTrue(after.heapKib() <= before.heapKib() + 2_048, before + " " + after);
        eventually().until(() -> zombiesUnder(dispatcher.pid()) == 0);
        if (LONG) {
            reportIdleCpu(dispatcher);
        }
    }

    private Usage usageAfter(int spawns, Background dispatcher) {
        long target = done() + spawns;
        addAll(
                spawns,
                NewTask.builder().command(List.of("true")).cwd(sandbox.dir()).maxAttempts(1));
        eventually()
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(20))
                .until(() -> done() == target);
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        List<String> histogram = sandbox.program(jcmd, Long.toString(dispatcher.pid()), "GC.class_histogram")
                .ok()
                .lines();
        String total = histogram.get(histogram.size() - 1).strip();
        return new Usage(
                new File("/proc/" + dispatcher.pid() + "/fd").list().length,
                new File("/proc/" + dispatcher.pid() + "/task").list().length,
                Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) / 1_024);
    }

    private static void reportIdleCpu(Background dispatcher) {
        ProcessHandle process = ProcessHandle.of(dispatcher.pid()).orElseThrow();
        Duration span = Duration.ofMinutes(1);
        Duration before = process.info().totalCpuDuration().orElseThrow();
        await().during(span)
                .pollInterval(Duration.ofSeconds(1))
                .atMost(span.multipliedBy(2))
                .until(process::isAlive);
        Duration used = process.info().totalCpuDuration().orElseThrow().minus(before);
        report("idle for " + span.toSeconds() + " s: " + used.toMillis() + " ms of CPU");
    }

    @Test
    void aWorkerThatPrintsAGigabyteDoesNotFillTheDisk() throws IOException {
        long id = add(shell("echo first; yes 'a line of output' | head -c 1G; echo; echo last")
                .maxAttempts(1));
        File log = sandbox.board().resolve("logs/" + id + "/1.log").toFile();
        long[] largest = {0};
        List<Long> createMicros = new ArrayList<>();
        dispatch();
        eventually().until(() -> {
            largest[0] = Math.max(largest[0], log.length());
            createMicros.add(timedCreate());
            return board.tasks().get(id).status().isFinal();
        });
        assertEquals(List.of("completed"), outcomes(id));
        assertTrue(log.length() <= 64 << 20, log.length() + " bytes");
        assertEquals(
                List.of("first", "last"),
                sandbox.shell("head -1 " + log + "; tail -1 " + log).ok().lines());
        List<Long> quietMicros = new ArrayList<>();
        eventually()
                .until(() -> quietMicros.add(timedCreate()) && quietMicros.size() >= Math.min(50, createMicros.size()));
        report("1 GiB printed: the log peaked at " + (largest[0] >> 20) + " MiB and ended at " + (log.length() >> 20)
                + " MiB; median create " + median(createMicros) + " µs meanwhile, " + median(quietMicros)
                + " µs after");
    }

    private long timedCreate() {
        long began = System.nanoTime();
        add(NewTask.titled("beside the flood"));
        return (System.nanoTime() - began) / 1_000;
    }

    private static long median(List<Long> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
