package io.kanban.contract;

import static io.kanban.TaskStatus.BLOCKED;
import static io.kanban.TaskStatus.CANCELLED;
import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.FAILED;
import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.REVIEW;
import static io.kanban.TaskStatus.RUNNING;
import static io.kanban.TaskStatus.TODO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRef;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.AttemptEnd.Kind;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the board makes of a dispatcher's reports. */
public abstract class SupervisionContract extends BoardContract {
    @Test
    void exitCodesBecomeOutcomes() {
        assertEquals(DONE, exit(command(), 0).status());
        Task failed = exit(command(), 3);
        assertEquals(
                List.of(TODO, "exit code 3"),
                List.of(failed.status(), failed.lastError().get()));
        assertEquals(3, tasks.runs(failed.id()).get(0).exitCode().getAsInt());
        assertEquals(FAILED, exit(command(), 78).status());
        board.lanes().set("strict", lane -> lane.mustReport(true));
        assertEquals(
                List.of("failed"), outcomes(exit(command().lane("strict"), 0).id()));
    }

    @Test
    void exit75DefersTheTaskAndCoolsItsLaneOnly() {
        Task deferred = exit(command(), 75);
        long sibling = create(command());
        long other = create(command().lane("other"));
        assertEquals(List.of(other), taskIds(dispatch(9)));
        assertReason("lane_cooling", sibling);
        assertEquals(
                new Supervision.Outlook(false, Optional.of(clock.instant().plusSeconds(30)), true),
                supervision.outlook(slots(1)));
        clock.advance(Duration.ofSeconds(30));
        Attempt again = dispatch(1).get(0);
        assertEquals(0, end(AttemptEnd.exited(again.run().id(), 75)).attempts());
        assertEquals(
                clock.instant().plusSeconds(60),
                tasks.why(deferred.id()).until().get());
    }

    @Test
    void noLeaseFreesARunThatWasDispatchedHere() {
        long id = create(command());
        dispatch(1);
        clock.advance(Duration.ofDays(30));
        claimAll();
        assertEquals(List.of(), dispatch(1));
        assertEquals(List.of("open"), outcomes(id));
    }

    @Test
    void aWorkerThatReportsKeepsItsTaskAndSlotUntilItIsGone() {
        board.lanes().set("default", lane -> lane.limit(1));
        long id = create(command().backoff(Duration.ZERO));
        long sibling = create(command());
        Attempt attempt = dispatch(1).get(0);
        assertEquals(
                READY, claims.fail(ClaimRef.of(id, attempt.token()), "mine").status());
        assertReason("processes_remain", id);
        assertReason("lane_full", sibling);
        board.lanes().set("default", lane -> lane.limit(null));
        assertEquals(List.of(sibling), taskIds(dispatch(2)));
        assertRefused("not_claimable", "processes", () -> claim(id));
        AttemptEnd exit = AttemptEnd.exited(attempt.run().id(), 0);
        assertEquals(
                List.of(id), taskIds(supervision.pass(List.of(exit), slots(2)).claimed()));
        end(exit);
        assertEquals(List.of("failed", "open"), outcomes(id));
    }

    @Test
    void descendantsOfAKilledParentWaitForItsProcesses() {
        long parent = create(command());
        long cleanup = create(command().afterAny(createAfter(parent)));
        Attempt attempt = dispatch(1).get(0);
        tasks.cancel(List.of(parent));
        assertStatus(READY, cleanup);
        assertEquals(List.of(), dispatch(1));
        assertReason("processes_remain", cleanup);
        assertEquals(CANCELLED, end(AttemptEnd.exited(attempt.run().id(), 143)).status());
        assertEquals(List.of(cleanup), taskIds(dispatch(1)));
    }

    @Test
    void onlyVerificationCompletesAVerifiedTask() {
        long id = create(command().verify("make test").review(true).backoff(Duration.ZERO));
        assertRefused("not_claimable", "verify", () -> claim(id));
        Attempt first = dispatch(1).get(0);
        assertEquals(
                RUNNING,
                claims.complete(ClaimRef.of(id, first.token()), "unproven").status());
        assertTrue(supervision.holding().get(0).needsVerification(1));
        Task failed = end(AttemptEnd.of(first.run().id(), Kind.VERIFICATION_FAILED, "2 tests\0failed"));
        assertEquals(List.of(1, Optional.empty()), List.of(failed.attempts(), failed.result()));
        assertEquals(2, end(AttemptEnd.exited(dispatch(1).get(0).run().id(), 0)).attempts());
        Attempt last = dispatch(1).get(0);
        claims.complete(ClaimRef.of(id, last.token()), "proven");
        Task verified = end(AttemptEnd.of(last.run().id(), Kind.VERIFIED, null));
        assertEquals(
                List.of(REVIEW, "proven"),
                List.of(verified.status(), verified.result().get()));
    }

    @Test
    void anInterruptionIsFreeButBlocksASingleAttempt() {
        create(command());
        create(command().maxAttempts(1));
        create(command().maxAttempts(1));
        List<Attempt> attempts = dispatch(3);
        Task rerun = end(AttemptEnd.of(attempts.get(0).run().id(), Kind.INTERRUPTED, null));
        assertEquals(List.of(READY, 0), List.of(rerun.status(), rerun.attempts()));
        assertEquals(
                BLOCKED,
                end(AttemptEnd.of(attempts.get(1).run().id(), Kind.INTERRUPTED, null))
                        .status());
        assertEquals(
                READY,
                end(AttemptEnd.of(attempts.get(2).run().id(), Kind.NEVER_STARTED, null))
                        .status());
    }

    @Test
    void aPreviewAndAnOutlookChangeNothing() {
        long id = create(command().batch("b").notBefore(clock.instant().plus(HOUR)));
        assertEquals(
                new Supervision.Outlook(false, Optional.of(clock.instant().plus(HOUR)), false),
                supervision.outlook(slots(1)));
        clock.advance(HOUR);
        assertTrue(supervision.outlook(slots(1)).claimable());
        assertEquals(
                List.of(id),
                supervision.preview(slots(5)).stream().map(Task::id).toList());
        assertEquals(List.of(), supervision.preview(new DispatchRequest(List.of(), "other", 5, Set.of())));
        assertEquals(List.of("created"), eventKinds(id));
    }

    @Test
    void aSilentDispatcherIsReportedAsSuch() {
        long id = create(command());
        supervision.announce(slots(4), clock.instant(), null);
        assertReason("awaiting_dispatcher", id);
        clock.advance(HOUR);
        assertEquals(
                "no pass for 1h", board.stats().dispatchers().get(0).problem().get());
        supervision.withdraw();
        assertEquals(List.of(), board.stats().dispatchers());
    }

    private Task exit(NewTask.Builder task, int code) {
        create(task);
        return end(AttemptEnd.exited(dispatch(1).get(0).run().id(), code));
    }

    private static List<Long> taskIds(List<Attempt> attempts) {
        return attempts.stream().map(attempt -> attempt.task().id()).toList();
    }

    @Test
    void theChildrenOfAForcedParentWaitForItsProcesses() {
        long parent = create(command());
        long child = create(command().after(parent));
        Attempt attempt = dispatch(1).get(0);
        claims.complete(ClaimRef.forced(parent), null);
        assertEquals(List.of(), dispatch(1));
        assertReason("processes_remain", child);

        end(AttemptEnd.exited(attempt.run().id(), 143));
        assertEquals(child, dispatch(1).get(0).task().id());
    }

    @Test
    void aWorkerThatLingersIsNamedAndCanBeCancelled() {
        long id = create(command());
        claims.complete(ClaimRef.of(id, dispatch(1).get(0).token()), "kept");
        supervision.announce(slots(1), clock.instant(), null);
        assertTrue(tasks.why(id).message().contains("`kanban cancel " + id + "` ends it"));
        assertEquals(List.of(id), tasks.why(create(command())).waitingFor());
        assertFalse(supervision.holding().get(0).overruled());

        assertEquals(Optional.of("kept"), tasks.cancel(List.of(id)).get(0).result());
        assertStatus(TaskStatus.DONE, id);
        assertTrue(supervision.holding().get(0).overruled());
        assertRefused("wrong_status", "nothing to cancel", () -> tasks.cancel(List.of(id)));
    }

    @Test
    void aDispatchedWorkerCannotShortenItsLease() {
        long id = create(command());
        ClaimRef claim = ClaimRef.of(id, dispatch(1).get(0).token());
        claims.heartbeat(claim, Duration.ofSeconds(1), null);
        assertEquals(Optional.of(clock.instant().plus(Duration.ofMinutes(15))), supervision.renewLeases());
    }
}
