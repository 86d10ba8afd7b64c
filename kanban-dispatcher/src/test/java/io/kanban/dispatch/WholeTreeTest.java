package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.ClaimRef;
import io.kanban.TaskStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A task is freed only when every process of its attempt is gone. */
class WholeTreeTest extends DispatcherTestBase {
    private static final int FAMILY_SIZE = 6;
    /** Each member adds its pid to a file. */
    private static final String FAMILY = """
            member='echo $$ >> pids; exec sleep 600'
            sh -c "$member" &
            (env -i sh -c "$member" &)
            bash -c 'set -m; env -i sh -c "$0" &' "$member"
            (setsid sh -c "$member" &)
            sh -c "trap '' TERM; $member" &
            sh -c "trap '' TERM; env -i setsid sh -c '$member'; :" &
            until [ "$(cat pids 2>/dev/null | wc -l)" -ge 6 ]; do sleep 0.01; done
            """;

    /** Succeeds only if the family is gone. A zombie has an empty command line. */
    private static final String NONE_LEFT =
            "for p in $(cat pids); do ! grep -qs sleep /proc/$p/cmdline || exit 1; done";

    private void assertFamilyGone() throws IOException {
        for (String pid : awaitLines("pids", FAMILY_SIZE)) {
            assertFalse(isAlive(Long.parseLong(pid)), pid + " lives");
        }
    }

    @Test
    void aCancelEndsThemAllBeforeADescendantStarts() throws IOException {
        long id = add(shell(FAMILY + "sleep 600"));
        long cleanUp = add(shell(NONE_LEFT).afterAny(id));
        start();
        awaitLines("pids", FAMILY_SIZE);
        board.tasks().cancel(List.of(id));
        eventually().until(() -> task(cleanUp).status().isFinal());
        assertEquals(TaskStatus.DONE, task(cleanUp).status());
        assertEquals(List.of("cancelled"), outcomes(id));
        assertFamilyGone();
    }

    @Test
    void whatAWorkerLeavesBehindIsEndedBeforeItsResultCounts() throws IOException {
        long id = add(shell(FAMILY));
        long child = add(shell(NONE_LEFT).after(id));
        runAll();
        assertEquals(TaskStatus.DONE, task(child).status());
        assertFamilyGone();
        assertContains(log(id), "left them behind");
    }

    @Test
    void aWorkerThatAnOperatorOverrulesIsEnded() {
        long id = add(shell("[ $KANBAN_ATTEMPT = 2 ] || sleep 600"));
        start();
        awaitWorker(id);
        board.claims().release(ClaimRef.forced(id));
        awaitStatus(id, TaskStatus.DONE);
        assertEquals(List.of("released", "completed"), outcomes(id));
    }

    @Test
    void aCrashEndsThemAll() throws IOException {
        long id = add(shell(FAMILY + "kill -9 $PPID $$"));
        runAll();
        assertEquals(List.of("crashed"), outcomes(id));
        assertFamilyGone();
    }

    @Test
    void anEscapeeOfAVeryShortWorkerIsFound() throws IOException {
        for (int i = 0; i < 8; i++) {
            add(shell("setsid sleep 600 & echo $! >> pids"));
        }
        runAll(dispatcher().workers(8));
        assertFamilyGone();
    }

    @Test
    void aTimeoutSendsTermAndThenKill() throws IOException {
        long stubborn = add(
                shell("trap 'echo got TERM' TERM; while :; do sleep 0.05; done").timeout(Duration.ofSeconds(1)));
        long obliging =
                add(shell("trap 'exit 0' TERM; while :; do sleep 0.05; done").timeout(Duration.ofSeconds(1)));
        runAll(dispatcher().killGrace(Duration.ofSeconds(1)));
        assertEquals(List.of("timed_out"), outcomes(stubborn));
        assertEquals(137, run(stubborn).exitCode().orElseThrow());
        assertContains(log(stubborn), "got TERM");
        assertEquals(List.of("timed_out"), outcomes(obliging));
    }

    @Test
    void killInterruptsAndUsesNoAttempt() throws IOException {
        long id = add(shell(FAMILY + "sleep 600").maxAttempts(2));
        Dispatcher dispatcher = start();
        awaitLines("pids", FAMILY_SIZE);
        dispatcher.kill();
        assertFamilyGone();
        assertEquals(List.of("interrupted"), outcomes(id));
        assertEquals(TaskStatus.READY, task(id).status());
        assertEquals(0, task(id).attempts());
    }

    @Test
    void drainWaitsForWorkersAndStartsNoMore() throws Exception {
        long id = add(shell(UNTIL_RELEASED));
        long next = add(shell("true").after(id));
        Dispatcher dispatcher = start();
        awaitWorker(id);
        Thread draining = new Thread(dispatcher::drain);
        draining.start();
        eventually().until(() -> draining.getState() == Thread.State.TIMED_WAITING);
        release();
        draining.join();
        assertEquals(TaskStatus.DONE, task(id).status());
        assertEquals(TaskStatus.READY, task(next).status());
    }

    @Test
    void cancelEndsAWorkerThatLingersAfterItsReport() {
        long id = add(shell("sleep 600"));
        start();
        long worker = awaitWorker(id);
        board.claims().complete(claimOf(id), null);
        awaitAnotherTask();
        board.tasks().cancel(List.of(id));

        eventually().until(() -> !run(id).holding());
        assertFalse(isAlive(worker));
        assertEquals(TaskStatus.DONE, task(id).status());
    }
}
