package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.TaskStatus;
import io.kanban.dispatch.internal.attempt.AttemptSupervisor;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.testing.MovableClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A dispatcher takes over whatever an earlier one left, at whatever point. */
class AdoptionTest extends DispatcherTestBase {
    private static final ProcessIdentity SELF = Processes.current();

    private final MovableClock clock = new MovableClock();

    @Override
    MovableClock clock() {
        return clock;
    }

    /** Starts the task under a dispatcher that then ends, and returns its worker. */
    private long leaveRunning(long id) {
        Dispatcher first = start();
        long worker = awaitWorker(id);
        first.close();
        return worker;
    }

    /** Claims as a dispatcher that dies before it does anything else. */
    private long claimOnly() {
        long id = add(shell("true").maxAttempts(2));
        BoardInternals.of(board).supervision().pass(List.of(), new DispatchRequest(List.of(), null, 1, Set.of()));
        return id;
    }

    private void journal(long id, ProcessIdentity keeper, String lines) throws IOException {
        String mark = BoardInternals.of(board).supervision().holding().stream()
                .filter(attempt -> attempt.task().id() == id)
                .map(AttemptSupervisor::markOf)
                .findFirst()
                .orElseThrow();
        runFile(id).create(new RunFile.Header(id, 1, mark, 0), keeper);
        Files.writeString(runFile(id).path(), lines, StandardOpenOption.APPEND);
    }

    private static ProcessIdentity earlierBoot() {
        return new ProcessIdentity("earlier-boot", SELF.pidNamespace(), SELF.pid(), SELF.start());
    }

    private static ProcessIdentity otherNamespace() {
        return new ProcessIdentity(SELF.bootId(), "pid:[1]", 7, 7);
    }

    @Test
    void aLiveWorkerIsAdoptedHoweverLateItIs() throws IOException {
        long id = add(shell(UNTIL_RELEASED));
        long worker = leaveRunning(id);
        clock.advance(Duration.ofDays(30));
        assertTrue(board.claims().claim(ClaimRequest.builder().build()).isEmpty());
        start();
        awaitAnotherTask();
        assertTrue(isAlive(worker));
        release();
        awaitStatus(id, TaskStatus.DONE);
        assertEquals(List.of("completed"), outcomes(id));
    }

    @Test
    void anExitWithNoDispatcherIsReadAtOnceWhateverTheGrace() throws IOException {
        long id = add(shell(UNTIL_RELEASED + "; exit 42"));
        leaveRunning(id);
        assertEquals(
                List.of(id),
                LiveAttempts.in(boardLocation().runState()).stream()
                        .map(LiveAttempts.LiveAttempt::taskId)
                        .toList());
        release();
        eventually()
                .until(() -> phase(id).exit() != null
                        && LiveAttempts.in(boardLocation().runState()).isEmpty());
        runAll(dispatcher().crashGrace(Duration.ofDays(1)));
        assertEquals(42, run(id).exitCode().orElseThrow());
    }

    @Test
    void theGraceRunsFromThisRunsStart() throws IOException {
        Dispatcher.Builder patient = dispatcher().crashGrace(Duration.ofHours(1));
        long id = add(shell("[ $KANBAN_ATTEMPT = 1 ] && exit 1; [ $KANBAN_ATTEMPT = 3 ] || sleep 600")
                .maxAttempts(3)
                .backoff(Duration.ofMinutes(1)));
        Dispatcher first = start();
        eventually().until(() -> outcomes(id).equals(List.of("failed")));
        clock.advance(Duration.ofDays(1));
        long worker = awaitWorker(id);
        first.close();
        kill(phase(id).keeper().pid());
        kill(worker);

        clock.advance(Duration.ofMinutes(59));
        Dispatcher second = start(patient);
        assertFalse(second.awaitIdle(Duration.ofMillis(500)));
        second.close();
        assertEquals(List.of("failed", "open"), outcomes(id));

        clock.advance(Duration.ofMinutes(1));
        start(patient);
        eventually().until(() -> outcomes(id).equals(List.of("failed", "crashed")));
    }

    @Test
    void aTimeoutAndACancelReachAnAdoptedWorker() {
        long timed = add(shell("sleep 600").timeout(Duration.ofSeconds(2)));
        long cancelled = add(shell("sleep 600"));
        long worker = leaveRunning(cancelled);
        board.tasks().cancel(List.of(cancelled));
        runAll();
        assertEquals(List.of("timed_out"), outcomes(timed));
        assertFalse(isAlive(worker));
    }

    @Test
    void aStopThatWasBegunIsNotBlamedOnTheWorker() throws IOException {
        long id = claimOnly();
        journal(id, SELF, "process 999999999 1 -\nstop shutdown\nexit 143 0 0\n");
        runAll();
        assertEquals(List.of("interrupted", "completed"), outcomes(id));
    }

    @Test
    void onlyTheRunsOwnLinesDecideItsOutcome() throws IOException {
        long stoppedTooLate = claimOnly();
        journal(stoppedTooLate, SELF, "process 999999999 1 -\nexit 0 0 0\nstop timeout\n");
        long besideAStranger = claimOnly();
        journal(besideAStranger, SELF, "process 999999999 1 -\nexit 0 0 0 " + SELF.pid() + "\nexit 9 0 0 999999998\n");
        long neverRecorded = claimOnly();
        journal(neverRecorded, SELF, "exit 2 0 0\n");
        runAll();
        assertEquals(List.of("completed"), outcomes(stoppedTooLate));
        assertEquals(List.of("completed"), outcomes(besideAStranger));
        assertEquals(List.of("released", "completed"), outcomes(neverRecorded));
    }

    @Test
    void aClaimThatWasNeverStartedCostsNothing() {
        long id = claimOnly();
        runAll(dispatcher().crashGrace(Duration.ofDays(1)));
        assertEquals(List.of("released", "completed"), outcomes(id));
        assertEquals(0, task(id).attempts());
    }

    @Test
    void aLiveWorkerIsFoundEvenWithoutItsRunFile() throws IOException {
        long id = add(shell(UNTIL_RELEASED));
        long worker = leaveRunning(id);
        Files.delete(runFile(id).path());
        start();
        awaitAnotherTask();
        assertEquals(List.of("open"), outcomes(id));
        board.tasks().cancel(List.of(id));
        eventually().until(() -> !isAlive(worker));
    }

    @Test
    void aRebootInterruptsUnlessTheWorkerHadEndedByItself() throws IOException {
        Map<String, String> expected = Map.of(
                "", "interrupted",
                "process 5 5 -\n", "interrupted",
                "process 5 5 -\nexit 143 9.00 0\n", "interrupted",
                "process 5 5 -\nexit 1 9.00 1\n", "interrupted",
                "process 5 5 -\nexit 0 9.0", "interrupted",
                "process 5 5 -\nexit 1 9.00 0\n", "failed",
                "process 5 5 -\nsomething new\nexit 0 9.00 1 more\n", "completed");
        Map<String, Long> ids = new HashMap<>();
        for (String lines : expected.keySet()) {
            ids.put(lines, claimOnly());
            journal(ids.get(lines), earlierBoot(), lines);
        }
        runAll();
        ids.forEach(
                (lines, id) -> assertEquals(expected.get(lines), outcomes(id).get(0), lines));
    }

    @Test
    void aReusedPidIsNeitherWaitedForNorSignalled() throws Exception {
        Process stranger = new ProcessBuilder("setsid", "sh", "-c", "echo; exec sleep 600").start();
        try {
            stranger.getInputStream().read();
            ProcessIdentity real = Processes.identify(stranger.pid()).orElseThrow();
            long id = claimOnly();
            journal(
                    id,
                    new ProcessIdentity(real.bootId(), real.pidNamespace(), real.pid(), real.start() - 2),
                    "process " + real.pid() + " " + (real.start() - 1) + " -\n");
            runAll();
            assertEquals(List.of("crashed", "completed"), outcomes(id));
            assertTrue(stranger.isAlive());
        } finally {
            stranger.destroyForcibly().waitFor();
        }
    }

    @Test
    void anotherNamespaceIsUnknownUntilItsExitShows() throws IOException {
        long id = claimOnly();
        journal(id, otherNamespace(), "process 8 8 -\n");
        Dispatcher dispatcher = start();
        eventually().until(() -> dispatcher.problem().orElse("").contains("another PID namespace"));
        assertEquals(List.of("open"), outcomes(id));
        assertEquals(
                Liveness.UNKNOWN,
                LiveAttempts.in(boardLocation().runState()).get(0).liveness());
        Files.writeString(runFile(id).path(), "exit 0 0 0\n", StandardOpenOption.APPEND);
        awaitStatus(id, TaskStatus.DONE);
        assertEquals(Optional.empty(), dispatcher.problem());
    }

    @Test
    void anEndedContainerIsToldByItsWitnessLock() throws Exception {
        assumeProgram("flock");
        long id = claimOnly();
        journal(id, otherNamespace(), "process 8 8 witness-1\n");
        Process container = new ProcessBuilder("sh", "-c", "exec 9>>witness-1; flock -s 9; echo; exec sleep 600")
                .directory(boardLocation().runState().toFile())
                .start();
        try {
            container.getInputStream().read();
            start();
            awaitAnotherTask();
            assertEquals(Liveness.ALIVE, LiveAttempts.byWitness(runFile(id), phase(id)));
            assertEquals(List.of("open"), outcomes(id));
        } finally {
            container.destroyForcibly().waitFor();
        }
        awaitStatus(id, TaskStatus.DONE);
        assertEquals(List.of("interrupted", "completed"), outcomes(id));
    }

    @Test
    void aRunFileFromALaterReleaseIsNoDeath() throws IOException {
        long id = claimOnly();
        Files.writeString(runFile(id).path(), "kanban-run 2\n");
        Dispatcher dispatcher = start();
        eventually().until(() -> dispatcher.problem().orElse("").contains("later release"));
        assertEquals(List.of("open"), outcomes(id));
        Files.delete(runFile(id).path());
    }

    @Test
    void aProcessThatTheBoardHasForgottenIsEndedBeforeItsTaskRunsAgain() throws IOException {
        long id = add(shell("""
                [ $KANBAN_ATTEMPT = 2 ] && { ! grep -qs . /proc/$(cat pid)/cmdline; exit; }
                trap '' TERM; echo $$ > pid; sleep 600""").maxAttempts(2));
        leaveRunning(id);
        awaitLines("pid", 1);
        AttemptEnd lost = AttemptEnd.of(run(id).id(), AttemptEnd.Kind.INTERRUPTED, null);
        BoardInternals.of(board).supervision().pass(List.of(lost), new DispatchRequest(List.of(), null, 0, Set.of()));
        runAll();
        assertEquals(List.of("interrupted", "completed"), outcomes(id));
    }

    @Test
    void aKeeperKilledBeforeItRecordedItsWorkerHoldsTheTaskWhileTheOutputIsOpen() throws IOException {
        assumeProgram("python3");
        // Without its mark, only the copier shows that the worker lives.
        long id = add(shell("exec env -u KANBAN_RUN_MARK sh -c 'echo > began; " + UNTIL_RELEASED + "'"));
        try {
            leaveRunning(id);
            awaitLines("began", 1);
            kill(phase(id).keeper().pid());
            Files.writeString(
                    runFile(id).path(), Files.readString(runFile(id).path()).replaceFirst("process .*\n", ""));
            start();
            awaitAnotherTask();
            assertEquals(List.of("open"), outcomes(id));
        } finally {
            release();
        }
        eventually().until(() -> outcomes(id).equals(List.of("crashed")));
    }

    @Test
    void aKeeperThatCouldNotForkCostsNoAttempt() throws IOException {
        long id = claimOnly();
        journal(id, SELF, "starting 1.00 -\nunstarted shortage\nexit 126 1.00 0\n");
        runAll();
        assertEquals(List.of("released", "completed"), outcomes(id));
    }
}
