package io.kanban.cli.command.dispatch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The dispatcher's commands in this JVM. Signals and other users need real processes, so they are tested elsewhere. */
class DispatchingTest extends CommandTest {
    private static final String UNTIL_RELEASED = "while [ ! -e released ] && [ -d \"$PWD\" ]; do sleep 0.02; done";

    @Override
    protected Clock boardClock() {
        return null;
    }

    private Path lockFile() {
        return BoardInternals.of(board).boardLocation().dispatcherLock();
    }

    private void write(String name, String... lines) throws IOException {
        Files.write(shell.directory().resolve(name), List.of(lines));
    }

    private void awaitStatus(String task, TaskStatus status) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> board.tasks().find(task).map(Task::status).equals(Optional.of(status)));
    }

    private static void awaitErr(Running command, String text) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> command.err().contains(text));
    }

    private void awaitHealthy() {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> kanban("status", "--check").exit() == 0);
    }

    @Test
    void untilIdleExitsByWhatItRan() {
        kanban("dispatch", "--until-idle").ok().says("Nothing to run");
        kanban("create", "--review", "--", "true").ok();
        kanban("create", "--backoff", "0", "--shell", "[ $KANBAN_ATTEMPT = 2 ]").ok();
        kanban("dispatch", "--until-idle").ok().says("2 tasks", "1 done", "1 review");
        long failing = kanban("create", "--max-attempts", 1, "--", "false").id();
        Tree summary = kanban("dispatch", "--until-idle", "--json").exits(1).json();
        assertEquals(List.of(failing), summary.get("unsuccessful"));
        assertEquals(1L, summary.get("ran"));
    }

    @Test
    void aDryRunListsWhatWouldStartAndChangesNothing() {
        long low = kanban("create", "--", "true").id();
        long high = kanban("create", "--priority", 5, "--", "true").id();
        long events = board.events().latestId();
        assertEquals(
                List.of(high, low),
                kanban("dispatch", "--dry-run", "--json", "--workers", 4).json().each("id"));
        assertEquals(
                List.of(high),
                kanban("dispatch", "--dry-run", "--json", "--workers", 1).json().each("id"));
        assertEquals(events, board.events().latestId());
    }

    @Test
    void badOptionsAreRefused() {
        kanban("dispatch", "--workers", 0).fails(2, "--workers");
        kanban("dispatch", "--kill-grace", "soon").fails(2, "--kill-grace");
        kanban("dispatch", "--dry-run", "--detach").fails(2, "--dry-run");
        kanban("stop", "--drain", "--kill").fails(2, "not both");
        kanban("lock", "run").fails(2, "program");
        kanban("lock", "run", "--", "no-such-program").fails(2, "no-such-program");
        kanban("lock", "status", "--board", folder.resolve("missing")).fails(5);
        shell.with("KANBAN_CRASH_GRACE_SECONDS", "-4")
                .run("dispatch", "--until-idle")
                .ok()
                .says("'-4'", "30s");
    }

    @Test
    void statusAndStopFollowADispatcher() throws IOException {
        kanban("status").ok().prints("no dispatcher is running");
        kanban("status", "--check").exits(1);
        kanban("stop").ok().says("no dispatcher is running");
        kanban("create", "--key", "k", "--lane", "l", "--shell", UNTIL_RELEASED).ok();
        try (Running dispatcher = shell.start("dispatch", "--workers", 3, "--lane", "l", "--until-idle")) {
            awaitStatus("k", TaskStatus.RUNNING);
            awaitHealthy();
            Tree status = kanban("status", "--json").json();
            assertEquals(
                    List.of("healthy", "problem", "running", "stopping", "lock", "dispatchers", "workers"),
                    status.names());
            assertEquals(List.of("l"), status.get("dispatchers.0.lanes"));
            assertEquals("HELD", status.get("lock.state"));
            kanban("dispatch").fails(4, "pid " + ProcessHandle.current().pid());
            kanban("stop", "--drain", "--timeout", "100ms").exits(124);
            await().atMost(Duration.ofMinutes(2))
                    .until(() ->
                            kanban("status", "--json").json().get("stopping").equals(true));
            write("released");
            dispatcher.result().exits(1).says("stopped before it was idle");
        }
        assertEquals(TaskStatus.DONE, board.tasks().get("k").status());
    }

    @Test
    void theLockIsReportedWaitedForAndHeld() throws IOException {
        Files.delete(lockFile());
        assertEquals(
                List.of("state=FREE", "pid=", "problem="),
                kanban("lock", "status", "--porcelain").ok().lines());
        assertFalse(Files.exists(lockFile()));
        kanban("lock", "run", "--", "sh", "-c", "exit 9").exits(9);
        DispatcherLock lock = DispatcherLock.acquire(lockFile(), "lock-run");
        try (Running waiting = shell.start("lock", "wait");
                lock) {
            kanban("lock", "status", "--porcelain")
                    .ok()
                    .prints("state=HELD", "pid=" + ProcessHandle.current().pid());
            kanban("lock", "wait", "--timeout", "0").exits(124);
            kanban("lock", "run", "--", "true").fails(4, "kanban lock run");
            kanban("stop").fails(4, "kanban lock run");
            assertTrue(waiting.isRunning());
            lock.close();
            waiting.result().ok();
        }
    }

    @Test
    void aLockOfTheWrongKindIsUnusableAtOnce() throws IOException {
        Files.delete(lockFile());
        Files.createDirectory(lockFile());
        write("jobs.jsonl", "{\"shell\": \"true\"}");
        kanban("lock", "status", "--porcelain").exits(7).prints("state=UNUSABLE\npid=\nproblem=", "a directory");
        for (String line : List.of(
                "dispatch", "dispatch --standby", "lock wait", "lock run --wait 1h -- true", "run jobs.jsonl")) {
            kanban((Object[]) line.split(" ", -1)).fails(7, "a directory");
        }
        assertEquals(0, board.tasks().list(TaskQuery.all()).count());
    }

    @Test
    void runReportsItsOwnBatchAndExitsAsWaitDoes() throws IOException {
        long other = kanban("create", "--", "true").id();
        write(
                "jobs.jsonl",
                "{\"key\": \"a\", \"shell\": \"echo the cause; test -e mended\", \"max_attempts\": 1}",
                "{\"key\": \"b\", \"shell\": \"true\", \"after\": [\"a\"]}");
        kanban("run", "jobs.jsonl", "--batch", "n")
                .exits(1)
                .prints("1 failed", "1 skipped", "the cause")
                .says("failed");
        kanban("run", "jobs.jsonl", "--batch", "n").fails(4, "already ended");
        write("mended");
        kanban("retry", "--failed", "--batch", "n").ok();
        Result resumed = kanban("run", "jobs.jsonl", "--batch", "n", "--json").ok();
        assertEquals(2L, resumed.json().get("counts.done"));
        assertEquals("", resumed.err());
        kanban("run", "jobs.jsonl").ok().prints("Batch jobs-", "2 done");
        assertEquals(TaskStatus.READY, board.tasks().get(other).status());
    }

    @Test
    void runStopsAtATaskThatNeedsAPerson() throws IOException {
        write("jobs.jsonl", "{\"shell\": \"true\", \"review\": true}");
        kanban("run", "jobs.jsonl").exits(1).prints("Waiting for a person");
    }

    @Test
    void runSaysWhoseEnvironmentApplies() throws IOException {
        write("jobs.jsonl", "{\"shell\": \"test $WHOSE = theirs\"}");
        try (Running dispatcher = shell.with("WHOSE", "theirs").start("dispatch")) {
            awaitHealthy();
            shell.with("WHOSE", "mine").run("run", "jobs.jsonl").ok().says("its own environment");
            kanban("stop").ok();
            dispatcher.result().ok();
        }
    }

    @Test
    void runTakesOverFromADispatcherThatWillNotTakeItsTasks() throws IOException {
        write("jobs.jsonl", "{\"shell\": \"true\"}");
        try (Running dispatcher = shell.start("dispatch", "--lane", "other")) {
            awaitHealthy();
            try (Running run = shell.start("run", "jobs.jsonl")) {
                awaitErr(run, "will not take");
                kanban("stop").ok();
                run.result().ok().prints("1 done");
            }
            dispatcher.result().ok();
        }
    }

    @Test
    void stopEndsARunAndKillReachesTheWorkersItLeft() throws IOException {
        write("jobs.jsonl", "{\"key\": \"k\", \"shell\": \"touch began; sleep 600\"}");
        try (Running run = shell.start("run", "jobs.jsonl", "--batch", "b")) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> Files.exists(shell.directory().resolve("began")));
            kanban("stop").ok().says("still running: 1 worker");
            run.result().exits(1).says("stopped before batch b");
        } finally {
            kanban("stop", "--kill").ok().says("1 worker ended");
        }
        assertEquals(TaskStatus.READY, board.tasks().get("b/k").status());
    }

    @Test
    void stopReturnsWhenTheSameProcessHasStartedAnotherDispatcher() throws IOException {
        DispatcherLock lock = DispatcherLock.acquire(lockFile(), DispatcherLock.DISPATCHER);
        try (lock) {
            writeStatusOf("first");
            try (Running stop = shell.start("stop", "--timeout", "1m")) {
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> Files.exists(lockFile().resolveSibling("dispatcher.stop")));
                writeStatusOf("second");
                stop.result().ok();
            }
        }
    }

    private void writeStatusOf(String instance) throws IOException {
        long pid = ProcessHandle.current().pid();
        DispatcherStatus status =
                new DispatcherStatus(instance, pid, false, 1, 0, List.of(), null, Instant.now(), 0, null);
        DispatcherStatus.file(BoardInternals.of(board).boardLocation().stateDirectory())
                .writeEvenIfFull(status.fields());
    }

    @Test
    void runTakesTheLockAgainForAWorkerThatWasLeft() throws IOException {
        kanban("create", "--key", "outside", "--", "true").ok();
        write(
                "jobs.jsonl",
                "{\"shell\": \"touch began; until [ -e go ]; do sleep 0.02; done\", \"after\": [\"outside\"]}");
        try (Running run = shell.start("run", "jobs.jsonl")) {
            awaitErr(run, "which this batch needs");
            try (Running dispatcher = shell.start("dispatch", "--standby")) {
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> Files.exists(shell.directory().resolve("began")));
                kanban("stop").ok();
                dispatcher.result().ok();
            } finally {
                write("go");
            }
            run.result().ok().prints("1 done");
        }
    }

    @Test
    void runMakesWayForTheDispatcherThatATaskOutsideItsBatchNeeds() throws IOException {
        kanban("create", "--key", "outside", "--", "true").ok();
        write("jobs.jsonl", "{\"shell\": \"true\", \"after\": [\"outside\"]}");
        try (Running run = shell.start("run", "jobs.jsonl")) {
            awaitErr(run, "task 1, which this batch needs");
            kanban("dispatch", "--standby", "--until-idle").ok();
            run.result().ok().prints("1 done");
        }
    }
}
