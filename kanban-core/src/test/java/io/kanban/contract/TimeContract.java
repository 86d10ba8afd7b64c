package io.kanban.contract;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.store.fast.Sql;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Neither a locked board nor a clock that steps back changes what a length of time means. */
abstract class TimeContract extends BoardContract {
    private static final Duration SHORT = Duration.ofSeconds(3);
    private static final Duration A_DAY_BACK = Duration.ofDays(-1);
    private static final ClaimRequest SHORT_LEASE =
            ClaimRequest.builder().lease(SHORT).build();

    @Test
    void aLongImportCostsNobodyAClaim() {
        long id = create("held");
        Claim held = claims.claimTask(id, SHORT_LEASE);
        ImportRow row =
                new ImportRow("", null, NewTask.titled("child").after(id).build(), null);
        Iterable<ImportRow> slowFile = () -> {
            clock.advance(Duration.ofMinutes(1));
            letRealTimePass();
            return List.of(row).iterator();
        };
        BoardInternals.of(board).importing().importRows(slowFile, false);
        assertEquals(List.of(), claimAll());
        assertEquals(
                Optional.of(clock.instant().plus(SHORT)), tasks.runs(id).get(0).leaseExpiresAt());
        clock.advance(SHORT);
        assertEquals(List.of(held.task().id()), claimAll());
    }

    @Test
    void aBusyBoardKeepsNoDeadWorkersClaimAlive() {
        long id = create("abandoned");
        claims.claimTask(id, SHORT_LEASE);
        clock.advance(Duration.ofMillis(2_600));
        ImportRow row =
                new ImportRow("", null, NewTask.titled("child").after(id).build(), null);
        for (int write = 0; write < 2; write++) {
            Iterable<ImportRow> slowFile = () -> {
                clock.advance(Duration.ofMillis(250));
                letRealTimePass();
                return List.of(row).iterator();
            };
            BoardInternals.of(board).importing().importRows(slowFile, false);
        }
        claimAll();
        assertEquals("expired", outcomes(id).get(0));
    }

    @Test
    void aHeartbeatThatWaitedForAnotherProgramsLockKeepsItsClaim() throws Exception {
        Claim held = claims.claimTask(create("held"), SHORT_LEASE);
        FutureTask<List<Long>> rival = new FutureTask<>(this::claimAll);
        FutureTask<Run> heartbeat = new FutureTask<>(() -> claims.heartbeat(held.ref()));
        try (Board other = openAgain()) {
            Boards.storeOf(other).write(write -> {
                write.dialect().excludeWriters();
                Sql.of(write).number("SELECT count(*) FROM tasks");
                clock.advance(SHORT.multipliedBy(2));
                for (Runnable call : List.<Runnable>of(rival, heartbeat)) {
                    new Thread(call).start();
                    letRealTimePass();
                }
                clock.advance(Duration.ofMinutes(1));
                return true;
            });
        }
        assertEquals(Optional.of(clock.instant().plus(SHORT)), heartbeat.get().leaseExpiresAt());
        assertEquals(List.of(), rival.get());
        assertEquals(List.of("open"), outcomes(held.task().id()));
    }

    @Test
    void aStepBackStretchesNoBackOffDeferralOrLease() {
        long failed = create(NewTask.titled("failed").backoff(SHORT));
        long deferred = create("deferred");
        long abandoned = create("abandoned");
        claims.fail(claim(failed).ref(), "no");
        claims.defer(claim(deferred).ref(), SHORT);
        claims.claimTask(abandoned, SHORT_LEASE);
        clock.advance(A_DAY_BACK);
        assertEquals(
                Optional.of(clock.instant().plus(SHORT)), tasks.why(deferred).until());
        assertEquals(List.of(), claimAll());
        clock.advance(Duration.ofSeconds(2));
        assertEquals(List.of(), claimAll());
        clock.advance(Duration.ofSeconds(2));
        assertEquals(List.of(failed, deferred, abandoned), claimAll());
    }

    @Test
    void aProgramThatStartsAfterTheStepNoticesIt() {
        long id = create("deferred");
        clock.advance(Duration.between(clock.instant(), Instant.now().plus(Duration.ofDays(1))));
        claims.defer(claim(id).ref(), HOUR);
        try (Board other = openOn(null)) {
            assertTrue(BoardInternals.of(other).supervision().outlook(slots(1)).claimable());
            assertEquals(Optional.empty(), other.claims().claim(ClaimRequest.any()));
        }
        clock.advance(Duration.between(clock.instant(), Instant.now().plus(HOUR).plus(SHORT)));
        assertStatus(TaskStatus.READY, id);
    }

    @Test
    void aProgramWhoseOwnClockIsBehindShortensNothingOfOthers() {
        long held = create("held");
        long deferred = create("deferred");
        claims.claimTask(held, SHORT_LEASE);
        claims.defer(claim(deferred).ref(), SHORT);
        try (Board other = openOn(Clock.offset(clock, A_DAY_BACK))) {
            assertEquals(Optional.empty(), other.claims().claim(ClaimRequest.any()));
        }
        assertEquals(List.of(), claimAll());
        assertEquals(List.of("open"), outcomes(held));
    }

    @Test
    void anEditAfterTheStepDoesNotHideIt() {
        long id = create("deferred");
        claims.defer(claim(id).ref(), SHORT);
        clock.advance(A_DAY_BACK);
        tasks.edit(id, task -> task.priority(1));
        clock.advance(SHORT);
        assertEquals(List.of(id), claimAll());
    }

    @Test
    void aStepBackStretchesNoTimeout() {
        long id = create(NewTask.titled("slow").timeout(Duration.ofSeconds(10)));
        ClaimRef claim = claims.claimTask(id, SHORT_LEASE).ref();
        clock.advance(Duration.ofSeconds(2));
        claims.heartbeat(claim);
        clock.advance(A_DAY_BACK);
        Run run = claims.heartbeat(claim, HOUR, null);
        assertEquals(Optional.of(clock.instant().plusSeconds(8)), run.leaseExpiresAt());
        clock.advance(Duration.ofSeconds(8));
        claimAll();
        assertEquals(Optional.of("timed out after 10s"), tasks.runs(id).get(0).error());
    }

    @Test
    void aStepBackStretchesNoCoolDown() {
        create(command());
        long next = create(command().priority(-1));
        Attempt attempt = dispatch(1).get(0);
        end(AttemptEnd.exited(attempt.run().id(), 75));
        tasks.cancel(List.of(attempt.task().id()));
        clock.advance(A_DAY_BACK);
        assertEquals(List.of(), dispatch(1));
        assertReason("lane_cooling", next);
        clock.advance(Duration.ofSeconds(30));
        assertEquals(next, dispatch(1).get(0).task().id());
    }

    @Test
    void aStartTimeStaysAbsolute() {
        Instant start = clock.instant();
        long id = create(NewTask.titled("timed").notBefore(start));
        claims.defer(claim(id).ref(), SHORT);
        clock.advance(A_DAY_BACK);
        assertEquals(List.of(), claimAll());
        clock.advance(HOUR);
        assertEquals(List.of(), claimAll());
        clock.advance(Duration.ofHours(23));
        assertEquals(List.of(id), claimAll());
    }

    /** Only a lock that lasts in real time counts as one, whatever the board's clock says. */
    private static void letRealTimePass() {
        long start = System.nanoTime();
        await().until(() -> System.nanoTime() - start > Duration.ofMillis(400).toNanos());
    }
}
