package io.kanban.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.text.StoredLog;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskHandler;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a library job logs, and the stack trace of its failure. */
abstract class JobLogContract extends BoardContract {
    private String log(long id, int attempt) {
        return tasks.log(tasks.runs(id).get(attempt - 1)).storedTail().orElse("");
    }

    private String logOf(TaskHandler handler) {
        long id = create(NewTask.titled("t").maxAttempts(1));
        assertEquals(1, Worker.on(board).handle(handler).runReady());
        return log(id, 1);
    }

    @Test
    void eachAttemptKeepsItsLinesAndTheStackTraceOfItsFailure() {
        long id = create(NewTask.titled("t").backoff(Duration.ZERO));

        Worker.on(board)
                .handle(job -> {
                    job.log("attempt " + job.run().number());
                    if (job.run().number() == 1) {
                        throw new IllegalStateException("cannot charge", new IOException("connection reset"));
                    }
                    return Outcome.done();
                })
                .runReady();

        String first = log(id, 1);
        assertTrue(first.startsWith("attempt 1\njava.lang.IllegalStateException: cannot charge\n\tat "), first);
        assertTrue(first.contains("JobLogContract.java:"), first);
        assertTrue(first.contains("\nCaused by: java.io.IOException: connection reset\n"), first);
        assertEquals("attempt 2\n", log(id, 2));
    }

    @Test
    void aLogShowsWhileItsJobRunsAndKeepsWhatFollowsACancel() {
        long id = create("t");
        StubbornHandler stubborn = new StubbornHandler();
        try (Worker worker = Worker.on(board).start(job -> {
                    job.log("before");
                    Outcome outcome = stubborn.handle(job);
                    job.log("after");
                    return outcome;
                });
                stubborn) {
            stubborn.awaitStart();
            await().atMost(PATIENCE).until(() -> log(id, 1).equals("before\n"));
            tasks.cancel(List.of(id));
            assertTrue(worker.isRunning());
        }
        assertEquals("before\nafter\n", log(id, 1));
    }

    @Test
    void theBoardKeepsTheEndOfALongLogAndSaysHowMuchIsCut() {
        String stored = logOf(job -> {
            for (int i = 100_000; i < 200_000; i++) {
                job.log("é" + i);
            }
            return Outcome.done();
        });

        assertTrue(stored.getBytes(UTF_8).length <= 65_536);
        assertTrue(stored.startsWith("[kanban] the first "), stored.substring(0, 100));
        StoredLog log = StoredLog.decode(stored);
        assertEquals(900_000, log.end());
        assertEquals("é199998\né199999\n", new String(log.after(900_000 - 18), UTF_8));
        assertEquals(stored, new String(log.after(9), UTF_8));
    }

    @Test
    void nothingThatIsLoggedFailsAJob() {
        String stored = logOf(job -> {
            job.log(null);
            job.log("nul \0 half \uD800", null);
            job.log("x".repeat(5_000_000));
            job.log("odd", new RuntimeException() {
                @Override
                public String getMessage() {
                    throw new UnsupportedOperationException();
                }
            });
            return Outcome.done();
        });

        assertStatus(TaskStatus.DONE, 1);
        assertTrue(stored.startsWith("null\nnul \uFFFD half \uFFFD\n" + "x".repeat(8_191) + "…\nodd\n"));
        assertTrue(stored.contains("could not be described"));
    }

    @Test
    void aDeepStackTraceKeepsItsStartAndItsCause() {
        RuntimeException deep = new RuntimeException("outer", new IOException("root"));
        StackTraceElement[] frames = new StackTraceElement[5_000];
        Arrays.fill(frames, new StackTraceElement("Parser", "descend", "Parser.java", 1));
        deep.setStackTrace(frames);

        String stored = logOf(job -> Outcome.failedPermanently("gave up").withCause(deep));

        assertTrue(stored.startsWith("java.lang.RuntimeException: outer\n\tat Parser.descend"), stored);
        assertTrue(stored.contains("further frames are cut\nCaused by: java.io.IOException: root\n"), stored);
    }

    @Test
    void aLogOutlivesTheRefusalOfItsSuccessors() {
        String stored = logOf(job -> {
            job.log("worked");
            return Outcome.done()
                    .withSuccessors(
                            List.of(NewTask.titled("next").after("missing").build()));
        });

        assertEquals("worked\n", stored);
        assertStatus(TaskStatus.FAILED, 1);
        assertFalse(tasks.runs(1).get(0).holding());
    }
}
