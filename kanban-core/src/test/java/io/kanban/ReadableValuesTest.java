package io.kanban;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.worker.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A unit test of a handler can read what it returns and what it would create. */
class ReadableValuesTest {
    @Test
    void aNewTaskGivesBackWhatItWasBuiltWith() {
        NewTask task = NewTask.titled("mail")
                .type("send")
                .key("k")
                .lane("out")
                .payload("7")
                .label("a")
                .env("A", "1")
                .after("charge")
                .afterAny(3)
                .notBefore(Instant.EPOCH)
                .build();

        assertEquals(
                List.of("mail", "send", "k", "out", "7"),
                List.of(
                        task.title(),
                        task.type().get(),
                        task.key().get(),
                        task.lane(),
                        task.payload().get()));
        assertEquals(
                List.of(List.of("a"), List.of("charge"), List.of("3")),
                List.of(task.labels(), task.after(), task.afterAny()));
        assertEquals(Map.of("A", "1"), task.env());
        assertEquals(Optional.of(Instant.EPOCH), task.notBefore());
        assertEquals(Optional.empty(), task.batch());
    }

    @Test
    void anOutcomeCanBeReadAndCompared() {
        NewTask next = NewTask.titled("next").build();
        Outcome done = Outcome.done("42").withSuccessors(List.of(next));

        assertEquals(
                List.of(RunOutcomes.COMPLETED, "42", List.of(next)),
                List.of(done.kind(), done.result().get(), done.successors()));
        assertEquals(
                Optional.of(Duration.ofMinutes(1)),
                Outcome.deferred(Duration.ofMinutes(1)).delay());
        assertEquals(Optional.of("why?"), Outcome.blocked("why?").error());
        assertTrue(Outcome.failedPermanently("no").isPermanent());
        assertEquals(Outcome.failed("no"), Outcome.failed("no").withCause(new IllegalStateException()));
        assertNotEquals(Outcome.failed("no"), Outcome.failedPermanently("no"));
    }
}
