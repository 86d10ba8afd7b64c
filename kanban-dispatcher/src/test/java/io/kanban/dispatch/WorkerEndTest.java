package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.TaskStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What each way of ending means. */
class WorkerEndTest extends DispatcherTestBase {
    @Test
    void exitCodesAreRecorded() {
        long ok = add(shell("true"));
        long failing = add(shell("exit 3").maxAttempts(2));
        long like127 = add(shell("exit 127").maxAttempts(2));
        long signalled = add(shell("kill -9 $$"));
        long permanent = add(shell("exit 78").maxAttempts(3));
        runAll();
        assertEquals(List.of("completed"), outcomes(ok));
        assertEquals(List.of("failed", "failed"), outcomes(failing));
        assertEquals(List.of("failed", "failed"), outcomes(like127));
        assertEquals(List.of("failed"), outcomes(permanent));
        assertEquals(
                List.of(0, 3, 127, 137, 78),
                Stream.of(ok, failing, like127, signalled, permanent)
                        .map(id -> run(id).exitCode().orElseThrow())
                        .toList());
    }

    @Test
    void aBackOffIsSatThrough() {
        long id = add(shell("[ $KANBAN_ATTEMPT = 2 ]").maxAttempts(2).backoff(Duration.ofMillis(200)));
        long later = add(shell("true").notBefore(Instant.now().plusSeconds(3_600)));
        runAll();
        assertEquals(List.of("failed", "completed"), outcomes(id));
        assertEquals(TaskStatus.TODO, task(later).status());
    }

    @Test
    void exit75DefersTheTaskAndCoolsOnlyItsLane() {
        long deferred = add(shell("exit 75").lane("api"));
        start();
        eventually().until(() -> outcomes(deferred).equals(List.of("deferred")));
        long sameLane = add(shell("true").lane("api"));
        awaitAnotherTask();
        assertEquals("lane_cooling", board.tasks().why(sameLane).reason());
        assertEquals(0, task(deferred).attempts());
    }

    @Test
    void aMissingProgramOrDirectoryFailsAtOnce() throws IOException {
        long program = add(shell("true").command(List.of("no-such-program")).maxAttempts(3));
        long directory = add(shell("true").cwd(folder.resolve("gone")).maxAttempts(3));
        runAll();
        for (long id : List.of(program, directory)) {
            assertEquals(List.of("spawn_failed"), outcomes(id));
            assertEquals(TaskStatus.FAILED, task(id).status());
        }
        assertContains(log(program), "no-such-program");
        assertContains(task(directory).lastError().orElseThrow(), folder.resolve("gone") + " does not exist");
    }

    @Test
    void otherSpawnErrorsUseAnAttemptAndSpoilNoOtherTask() throws IOException {
        Files.writeString(folder.resolve("plain"), "");
        long notExecutable = add(shell("true").command(List.of("./plain")).maxAttempts(2));
        long tooLong = add(shell("true").env("HUGE", "x".repeat(200_000)).maxAttempts(2));
        long noLog = add(shell("true").maxAttempts(2));
        long sound = add(shell("true"));
        Files.writeString(boardLocation().logs().resolve(Long.toString(noLog)), "in the way");
        runAll(dispatcher().workers(1));
        for (long id : List.of(notExecutable, noLog)) {
            assertEquals(List.of("spawn_failed", "spawn_failed"), outcomes(id), "task " + id);
        }
        // No second attempt could pass on a variable of this size.
        assertEquals(List.of("spawn_failed"), outcomes(tooLong));
        assertEquals(TaskStatus.DONE, task(sound).status());
    }

    @Test
    void aMustReportLaneFailsASilentSuccess() {
        board.lanes().set("agents", lane -> lane.mustReport(true));
        long id = add(shell("true").lane("agents"));
        runAll();
        assertEquals(List.of("failed"), outcomes(id));
    }

    @Test
    void aReportStandsButTheSlotIsHeldUntilTheWorkerIsGone() throws IOException {
        long id = add(shell(UNTIL_RELEASED + "; exit 9"));
        long waiting = add(shell("test -e released"));
        Dispatcher dispatcher = start(dispatcher().workers(1));
        long pid = awaitWorker(id);
        board.claims().complete(claimOf(id), "mine");
        assertFalse(dispatcher.awaitIdle(Duration.ofMillis(300)));
        assertTrue(isAlive(pid));
        release();
        awaitStatus(waiting, TaskStatus.DONE);
        assertEquals(List.of("completed"), outcomes(id));
        assertEquals("mine", task(id).result().orElseThrow());
    }

    @Test
    void aTaskDoesNotRerunBesideAWorkerThatReportedAndLingers() throws IOException {
        long id = add(shell("[ $KANBAN_ATTEMPT = 2 ] && exec test -e released; " + UNTIL_RELEASED)
                .maxAttempts(2));
        start();
        awaitWorker(id);
        board.claims().fail(claimOf(id), "giving up");
        awaitAnotherTask();
        assertEquals("processes_remain", board.tasks().why(id).reason());
        release();
        awaitStatus(id, TaskStatus.DONE);
        assertEquals(List.of("failed", "completed"), outcomes(id));
    }

    @Test
    void aWorkerOutlivesItsKeeperAndCrashesOnlyWhenItIsGone() throws IOException {
        long id =
                add(shell("[ $KANBAN_ATTEMPT = 2 ] && exit; " + UNTIL_RELEASED).maxAttempts(2));
        start(dispatcher().crashGrace(Duration.ofHours(1)));
        long worker = awaitWorker(id);
        kill(phase(id).keeper().pid());
        awaitAnotherTask();
        assertEquals(List.of("open"), outcomes(id));
        kill(worker);
        awaitStatus(id, TaskStatus.DONE);
        assertEquals(List.of("crashed", "completed"), outcomes(id));
    }

    @Test
    void noMoreRunAtOnceThanThereAreWorkersOrTheLaneAllows() throws IOException {
        board.lanes().set("narrow", lane -> lane.limit(1));
        for (int i = 0; i < 4; i++) {
            add(shell("echo narrow >> started; " + UNTIL_RELEASED)
                    .lane("narrow")
                    .priority(1));
            add(shell("echo wide >> started; " + UNTIL_RELEASED));
        }
        Dispatcher dispatcher = start(dispatcher().workers(3));
        awaitLines("started", 3);
        assertFalse(dispatcher.awaitIdle(Duration.ofMillis(200)));
        assertEquals(
                List.of("narrow", "wide", "wide"),
                awaitLines("started", 3).stream().sorted().toList());
        release();
        assertTrue(dispatcher.awaitIdle(PATIENCE));
        assertEquals(8, board.stats().counts().get(TaskStatus.DONE));
    }

    @Test
    void aRaisedLimitActsAtOnce() {
        board.lanes().set("l", lane -> lane.limit(0));
        long id = add(shell("true").lane("l"));
        start();
        awaitAnotherTask();
        assertEquals(TaskStatus.READY, task(id).status());
        board.lanes().set("l", lane -> lane.limit(1));
        awaitStatus(id, TaskStatus.DONE);
    }
}
