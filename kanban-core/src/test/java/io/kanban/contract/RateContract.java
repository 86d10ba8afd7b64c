package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.BackoffPolicies;
import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.Wait;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rates, order and timed pauses, and that nothing leaves a task held back for longer than they say. */
abstract class RateContract extends BoardContract {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private long needing(String resource) {
        return create(NewTask.titled("job").resource(resource));
    }

    private void assertSound(Board checked) {
        assertEquals(List.of(), Boards.storeOf(checked).read(read -> Invariants.violations(read.handle())));
    }

    @Test
    void everyClaimTakesWhatTheModelSays(@TempDir Path directory) {
        for (int seed = 0; seed < ("long".equals(System.getProperty("proof")) ? 40 : 2); seed++) {
            try (Board fresh =
                    freshBoard(directory.resolve("seed" + seed)).clock(clock).openOrCreate()) {
                new LimitModel(fresh, clock, seed).run(150);
            }
        }
    }

    @Test
    void theWindowSlidesWithEachStart() {
        board.lanes().set("default", lane -> lane.rate(Rate.parse("3/m")));
        finish(create("early"));
        clock.advance(Duration.ofSeconds(40));
        tasks.createAll(Collections.nCopies(9, NewTask.titled("job").build()));

        assertEquals(2, claimAll().size());
        clock.advance(Duration.ofMillis(19_999));
        assertEquals(0, claimAll().size());
        clock.advance(Duration.ofMillis(1));
        assertEquals(1, claimAll().size());
        assertEquals(3, board.lanes().list().get(0).recentStarts());
    }

    @Test
    void aClockThatIsSetBackDelaysARateByOnePeriodAtMost() {
        board.lanes().setResource("api", api -> api.limit(9).rate(Rate.parse("1/m")));
        long first = needing("api");
        long second = needing("api");
        assertEquals(List.of(first), claimAll());

        clock.advance(HOUR.negated());
        assertEquals(List.of(), claimAll());
        clock.advance(MINUTE);
        assertEquals(List.of(second), claimAll());
    }

    @Test
    void aWaitingClaimGetsItsTaskWhenTheWindowAllows() {
        try (Board real = openOn(null)) {
            real.lanes().setResource("api", api -> api.limit(9).rate(Rate.parse("1/200ms")));
            real.tasks()
                    .createAll(Collections.nCopies(
                            2, NewTask.titled("job").resource("api").build()));
            ClaimRequest patient = ClaimRequest.builder().maxWait(PATIENCE).build();

            Instant first = real.claims().claim(patient).orElseThrow().run().startedAt();
            Instant second = real.claims().claim(patient).orElseThrow().run().startedAt();
            assertTrue(Duration.between(first, second).toMillis() >= 200);
        }
    }

    @Test
    void aTaskUnderARateIsNotPrefetched() {
        board.lanes().setResource("api", api -> api.limit(9).rate(Rate.parse("9/m")));
        IntStream.range(0, 3).forEach(each -> needing("api"));

        assertEquals(
                1,
                BoardInternals.of(board)
                        .workerBackend()
                        .exchange(List.of(), ClaimRequest.any(), 1, 5, List.of())
                        .size());
    }

    @Test
    void anOrderedTaskThatBacksOffHoldsBackOnlyItsOwnResource() {
        board.lanes().setResource("user:", user -> user.prefix(true).ordered(true));
        long first = needing("user:1");
        long urgent = create(NewTask.titled("urgent").resource("user:1").priority(9));
        long other = needing("user:2");
        claims.fail(claim().ref(), "later");

        assertEquals(List.of(other), claimAll());
        assertEquals(List.of(first), tasks.why(urgent).waitingFor());
        clock.advance(MINUTE);
        claims.failPermanently(claim().ref(), "never");
        assertEquals(List.of(urgent), claimAll());
    }

    @Test
    void anOrderedTaskThatWaitsForALaterOneLetsItGoFirst() {
        board.lanes().setResource("user", user -> user.ordered(true));
        long first = needing("user");
        long second = needing("user");
        tasks.link(second, first);

        finish(second);
        assertEquals(List.of(first), claimAll());
    }

    @Test
    void aSuspendedTaskLetsItsSubtasksUseItsOrderedResource() {
        board.lanes().setResource("user", user -> user.ordered(true));
        ClaimRef spawner = claim(needing("user")).ref();
        long subtask = claims.spawn(
                        spawner, NewTask.titled("part").resource("user").build())
                .id();
        assertEquals(List.of(), claimAll());

        claims.await(spawner, Wait.forSubtasks());
        assertEquals(List.of(subtask), claimAll());
    }

    @Test
    void aLapsedLeaseFreesItsResourceInTheSameClaim() {
        create(NewTask.titled("holder").resource("gpu").maxAttempts(1));
        long waiter = needing("gpu");
        assertEquals(1, claimAll().size());

        clock.advance(HOUR);
        assertEquals(List.of(waiter), claimAll());
    }

    @Test
    void aBatchsDispatcherFindsItsTaskBehindThoseOfOthers() {
        Claim holder = claim(needing("gpu"));
        create(command().resource("gpu").batch("other"));
        long own = create(command().resource("gpu").batch("own"));
        assertEquals(List.of(), dispatch(1));
        DispatchRequest ofBatch = new DispatchRequest(List.of(), "own", 1, Set.of());
        assertTrue(supervision.outlook(ofBatch).pending());
        assertFalse(supervision
                .outlook(new DispatchRequest(List.of(), "none", 1, Set.of()))
                .pending());

        claims.complete(holder.ref(), null);
        assertEquals(
                own,
                supervision.pass(List.of(), ofBatch).claimed().get(0).task().id());
    }

    @Test
    void nobodyWaitsForTasksThatWereCancelledWhileHeldBack() {
        claim(needing("gpu"));
        long waiter = create(command().resource("gpu"));
        assertEquals(List.of(), dispatch(1));

        tasks.cancel(List.of(waiter));
        dispatch(1);
        assertFalse(supervision.outlook(slots(1)).pending());
    }

    @Test
    void aReleaseNeverShortensThePauseOfItsLane() {
        Claim one = claim(create("one"));
        Claim other = claim(create("other"));
        claims.deferLane(one.ref(), HOUR);
        claims.deferLane(other.ref(), MINUTE);

        assertEquals(
                Optional.of(clock.instant().plus(HOUR)),
                board.lanes().list().get(0).pausedUntil());
        assertFalse(board.lanes().resume("default").paused());
    }

    @Test
    void aLaneSetsHowTheBackoffGrowsAndWhereItStops() {
        board.lanes().set("default", lane -> lane.maxAttempts(9).backoff(MINUTE).backoffPolicy(BackoffPolicies.FIXED));
        long id = create("job");
        assertEquals(List.of(60L, 60L), List.of(secondsAfterFailing(id), secondsAfterFailing(id)));

        board.lanes().set("default", lane -> lane.backoffPolicy(BackoffPolicies.LINEAR));
        long third = secondsAfterFailing(id);
        assertTrue(third >= 180 && third <= 225, third + " s");

        board.lanes().set("default", lane -> lane.backoffPolicy(null).maxBackoff(Duration.ofSeconds(90)));
        assertEquals(90, secondsAfterFailing(id));
    }

    private long secondsAfterFailing(long id) {
        claims.fail(claim(id).ref(), "again");
        Duration pause = Duration.between(clock.instant(), tasks.why(id).until().orElseThrow());
        clock.advance(pause);
        return pause.toSeconds();
    }

    @Test
    void aCopyKeepsTheSpentRateTheHolderAndTheOrder(@TempDir Path directory) {
        board.lanes().setResource("api", api -> api.ordered(true).rate(Rate.parse("1/m")));
        Claim holder = claim(needing("api"));
        long next = needing("api");
        create(NewTask.titled("urgent").resource("api").priority(1));
        assertEquals(List.of(), claimAll());

        try (Board copy = freshBoard(directory).clock(clock).openOrCreate()) {
            Boards.copy(board, copy);
            assertSound(copy);
            assertEquals("resource_full", copy.tasks().why(next).reason());
            copy.claims().complete(holder.ref(), null);
            assertEquals("resource_rate", copy.tasks().why(next).reason());
            clock.advance(MINUTE);
            assertEquals(
                    next,
                    copy.claims().claim(ClaimRequest.any()).orElseThrow().task().id());
        }
    }

    @Test
    void theDoctorFindsEachWayInWhichATaskCouldBeLeftWaiting() {
        claim(needing("gpu"));
        needing("gpu");
        assertEquals(List.of(), claimAll());
        assertSound(board);

        Map.of(
                        "DELETE FROM task_groups", "no claim would find it",
                        "DELETE FROM resource_users WHERE holding = 0", "not listed with exactly its resources",
                        "INSERT INTO resource_users VALUES ('gpu', 1, 99)", "not listed with exactly its resources",
                        "INSERT INTO resources (name, slot_limit) VALUES ('gpu', 2)", "does not hold them back")
                .forEach((damage, fault) -> {
                    String found = Boards.engineOf(board).rehearse(write -> {
                        write.transaction.handle().execute(damage);
                        return Invariants.violations(write.transaction.handle()).toString();
                    });
                    assertTrue(found.contains(fault), damage + ": " + found);
                });
    }
}
