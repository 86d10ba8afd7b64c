package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.TaskStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerificationTest extends DispatcherTestBase {
    @Test
    void aFailedVerificationIsAFailedAttemptWithItsOutput() {
        long id = add(shell("echo noise; echo $KANBAN_ATTEMPT > made")
                .workspace("scratch")
                .verify("grep -q 2 made || { echo \"made holds $(cat made)\"; exit 4; }")
                .review(true)
                .maxAttempts(2));
        runAll();
        assertEquals(List.of("failed", "completed"), outcomes(id));
        assertEquals(
                "verification failed: exit code 4\nmade holds 1",
                board.tasks().runs(id).get(0).error().orElseThrow());
        assertEquals(TaskStatus.REVIEW, task(id).status());
    }

    @Test
    void aFailedWorkerIsNotVerified() {
        long id = add(shell("exit 1").verify("touch verified"));
        runAll();
        assertEquals(List.of("failed"), outcomes(id));
        assertFalse(Files.exists(folder.resolve("verified")));
    }

    @Test
    void aWorkersOwnCompleteWaitsForTheVerification() throws IOException {
        long id = add(shell(UNTIL_RELEASED + "; exit 5").verify("echo once >> verified"));
        start();
        awaitWorker(id);
        assertEquals(
                TaskStatus.RUNNING,
                board.claims().complete(claimOf(id), "result").status());
        release();
        awaitStatus(id, TaskStatus.DONE);
        assertEquals("result", task(id).result().orElseThrow());
        assertEquals(List.of("once"), awaitLines("verified", 1));
    }

    @Test
    void aSuccessorVerifiesWhatEndedWithNoDispatcher() throws IOException {
        long id = add(shell(UNTIL_RELEASED).verify("exit 1"));
        Dispatcher first = start();
        awaitWorker(id);
        first.close();
        release();
        runAll();
        assertContains(task(id).lastError().orElseThrow(), "verification failed");
    }

    @Test
    void aRunningVerificationIsAdoptedAndNotRepeated() throws IOException {
        long id = add(shell("echo work >> steps").verify("echo verify >> steps; " + UNTIL_RELEASED));
        Dispatcher first = start();
        awaitLines("steps", 2);
        first.close();
        start();
        release();
        awaitStatus(id, TaskStatus.DONE);
        assertEquals(List.of("work", "verify"), awaitLines("steps", 2));
    }

    @Test
    void theTimeoutCoversTheVerification() {
        long id = add(shell("true").verify("sleep 600").timeout(Duration.ofMillis(500)));
        runAll();
        assertEquals(List.of("timed_out"), outcomes(id));
    }

    @Test
    void theWaitForADispatcherDoesNotCountAgainstTheTimeout() throws IOException {
        Duration timeout = Duration.ofSeconds(4);
        long id = add(shell(UNTIL_RELEASED).verify("true").timeout(timeout));
        Dispatcher first = start();
        awaitWorker(id);
        Instant overdue = Instant.now().plus(timeout);
        first.close();
        release();
        eventually().until(() -> phase(id).exit() != null && Instant.now().isAfter(overdue));

        runAll();
        assertEquals(List.of("completed"), outcomes(id));
    }
}
