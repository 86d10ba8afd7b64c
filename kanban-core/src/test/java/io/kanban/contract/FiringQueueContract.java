package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Backfill;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Firing;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How the firings of one schedule get along: overlaps, the queue, backfills, and the removal of old ones. */
abstract class FiringQueueContract extends ScheduleContractBase {
    @Test
    void anOverlapIsSkippedWhileAnyTaskOfTheBatchIsUnfinished() {
        set(hourly());
        tickAt(hour(1));
        long child = create(NewTask.titled("child").batch(at(1).get(0)).after(1));
        finish(1);
        tickAt(hour(2));
        finish(child);
        tickAt(hour(3));
        assertEquals(at(1, 1, 3), batches());
        assertEquals(List.of("overlap 1 " + hour(2)), skips());
    }

    @Test
    void aBatchThatWaitsForAPersonHoldsNothingUp() {
        set(hourly());
        tickAt(hour(1));
        create(NewTask.titled("child").batch(at(1).get(0)).after(1));
        claims.block(claim(1).ref(), "which account?");
        tickAt(hour(2));
        assertEquals(at(2), work());
    }

    @Test
    void aCancelledFiringOverlapsUntilItsProcessesHaveEnded() {
        set(hourly().overlap("queue").task(command().build()));
        tickAt(hour(1));
        Attempt attempt = dispatch(1).get(0);
        tasks.cancel(List.of(1L));
        tickAt(hour(2));
        assertStatus(TaskStatus.TODO, 2);
        end(AttemptEnd.exited(attempt.run().id(), 143));
        tick();
        assertStatus(TaskStatus.READY, 2);
    }

    @Test
    void queuedFiringsTakeTurnsThroughAFailureACancelAndARetry() {
        set(hourly().overlap("queue"));
        IntStream.rangeClosed(1, 4).forEach(hour -> tickAt(hour(hour)));
        assertReason("schedule_queue", 2);
        tasks.cancel(List.of(2L));
        tick();
        assertStatus(TaskStatus.TODO, 3, 4);
        ruin(1);
        tick();
        tasks.retry(List.of(2L));
        assertEquals(oneByOne(at(3, 2, 4)), rounds());
        assertEquals(
                List.of(),
                board.maintenance().doctor().problems().stream()
                        .filter(found -> found.level().equals("damaged"))
                        .toList());
    }

    @Test
    void aQueuedFiringDoesNotHoldBackTheOneThatItWaitsFor() {
        board.lanes().setResource("db", db -> db.ordered(true));
        set(hourly().overlap("queue").task(NewTask.titled("job").resource("db").build()));
        tickAt(hour(1));
        tickAt(hour(2));
        board.schedules().backfill("s", hour(0), hour(0));
        assertEquals(oneByOne(at(1, 0, 2)), rounds());
    }

    @Test
    void allowingOverlapsStartsThemAllAndEmptiesTheQueue() {
        set(hourly().overlap("queue"));
        tickAt(hour(1));
        tickAt(hour(2));
        set(hourly().overlap("allow"));
        tickAt(hour(3));
        assertEquals(at(1, 2, 3), work());
    }

    @Test
    void firingByHandWorksWhilePausedOnceASecondAndWaitsItsTurn() {
        set(hourly());
        board.schedules().pause("s");
        clock.advance(Duration.ofMillis(1_500));
        Firing first = board.schedules().fire("s");
        assertEquals("s@2030-01-01T00:00:01Z", first.batch());
        assertTrue(first.created());
        assertFalse(board.schedules().fire("s").created());
        clock.advance(Duration.ofSeconds(1));
        Firing second = board.schedules().fire("s");
        assertEquals(oneByOne(List.of(first.batch(), second.batch())), rounds());
    }

    @Test
    void aBackfillIncludesBothEndsAndLeavesOutWhatHasFiredOrIsToCome() {
        set(hourly());
        tickAt(hour(1));
        work();
        Backfill backfill = board.schedules().backfill("s", hour(-2), hour(5));
        assertEquals(
                at(-2, -1, 0), backfill.firings().stream().map(Firing::batch).toList());
        assertEquals(List.of(1L, 0L), List.of(backfill.existing(), backfill.remaining()));
        assertEquals(oneByOne(at(-2, -1, 0)), rounds());
        assertEquals(
                1, board.schedules().backfill("s", hour(-3), hour(-3)).firings().size());
        assertRefused("invalid_input", "still to come", () -> board.schedules().backfill("s", hour(2), hour(3)));
        assertRefused("invalid_input", "is later than", () -> board.schedules().backfill("s", hour(0), hour(-1)));
        assertRefused("invalid_input", "100,000", () -> board.schedules().backfill("s", hour(-200_000), hour(0)));
    }

    @Test
    void anInstantDoesNotFireAgainAfterGcHasRemovedItsBatch() {
        set(hourly());
        tickAt(hour(1));
        work();
        assertEquals(1, board.maintenance().gc(Duration.ZERO).tasks());
        assertEquals(1, board.schedules().backfill("s", hour(1), hour(1)).existing());
        assertEquals(List.of(), batches());
    }

    @Test
    void aBackfillDelaysTheNextFiringAndDoesNotDropIt() {
        set(hourly());
        board.schedules().backfill("s", hour(-2), hour(-1));
        tickAt(hour(1));
        tickAt(hour(2));
        assertEquals(oneByOne(at(-2, -1, 1)), rounds());
        assertEquals(List.of("overlap 1 " + hour(2)), skips());
    }

    @Test
    void aLongBackfillAndALongCatchUpComeAThousandAtATime() {
        set(hourly().missed("all").overlap("allow"));
        assertEquals(100, board.schedules().backfill("s", hour(-1_099), hour(0)).remaining());
        assertRefused("backfill_under_way", "up to", () -> board.schedules().backfill("s", hour(-5_000), hour(-2_000)));
        tickAt(hour(1_000));
        for (int expected : new int[] {1_000, 1_000, 100, 0}) {
            List<Long> ready = ids(TaskQuery.builder().status(TaskStatus.READY));
            assertEquals(expected, ready.size());
            tasks.cancel(ready);
            tick();
        }
        assertEquals(at(IntStream.rangeClosed(-1_099, 1_000).toArray()), batches());
    }

    @Test
    void aFullQueueHoldsBackFurtherFiringsWhichThenCountAsMissed() {
        set(hourly().overlap("queue"));
        board.schedules().backfill("s", hour(-999), hour(0));
        tickAt(hour(1));
        tickAt(hour(2));
        assertEquals(1_000, batches().size());
        tasks.cancel(ids(TaskQuery.builder()));
        assertEquals(oneByOne(at(2)), rounds());
        assertEquals(List.of("missed 1 " + hour(1)), skips());
    }

    @Test
    void removingAScheduleCancelsOnlyWhatHasNotStarted() {
        set(hourly().missed("all"));
        tickAt(hour(2));
        assertEquals(1, board.schedules().remove("s").queued());
        tickAt(hour(3));
        assertStatus(TaskStatus.READY, 1);
        assertStatus(TaskStatus.CANCELLED, 2);
        set(hourly());
        assertEquals(
                at(3),
                board.schedules().backfill("s", hour(1), hour(3)).firings().stream()
                        .map(Firing::batch)
                        .toList());
    }

    @Test
    void keepRemovesOlderBatchesThatSucceededWithTheirLogs() throws IOException {
        long other = create(NewTask.titled("other").batch("s2@" + hour(0)));
        finish(other);
        set(hourly().keep(2));
        tickAt(hour(1));
        ruin(other + 1);
        tickAt(hour(2));
        Path log = BoardInternals.of(board).boardLocation().logFile(other + 2, 1);
        Files.createDirectories(log.getParent());
        Files.writeString(log, "output");
        for (int hour = 3; hour <= 5; hour++) {
            work();
            tickAt(hour(hour));
        }
        assertEquals(at(1, 4, 5), batches().subList(1, batches().size()));
        assertStatus(TaskStatus.DONE, other);
        assertFalse(Files.exists(log));
    }

    @Test
    void keepComesBackForAnOldBatchThatEndsLateAndClearsALongHistory() {
        set(hourly().missed("all").overlap("allow"));
        tickAt(hour(60));
        Claim slow = claims.claimTask(1, ClaimRequest.any());
        work();
        set(hourly().missed("all").overlap("allow").keep(1));
        tick();
        assertEquals(at(1, 60), batches());
        claims.complete(slow.ref(), null);
        tickAt(hour(60).plusSeconds(10));
        assertEquals(at(60), batches());
        assertEquals(hour(61), tick().orElseThrow());
    }
}
