package io.kanban.contract;

import static io.kanban.TaskStatus.CANCELLED;
import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.TODO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimLostException;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.RetryOptions;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Wait;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.Supervision;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Suspending a task, and everything that wakes it. */
abstract class WaitContract extends FlowContractBase {
    private static final Wait PAID = Wait.forSignal("paid");

    @Test
    void aSuspensionUsesNoAttemptNoSlotAndNoFreeReturn() {
        board.lanes().set("default", lane -> lane.limit(1).maxAttempts(1));
        ClaimRef claim = start("order");
        for (int i = 0; i <= 100; i++) {
            assertEquals("pending", await(claim, Wait.forDelay(HOUR).named("nap " + i)));
            clock.advance(HOUR);
            claim = again(claim);
        }
        ClaimRef last = claim;
        assertEquals("pending", await(last, PAID));

        Task task = tasks.get(last.taskId());
        assertEquals(List.of(TODO, true, 0), List.of(task.status(), task.suspended(), task.attempts()));
        assertEquals(Set.of("suspended"), Set.copyOf(outcomes(task.id())));
        assertThrows(ClaimLostException.class, () -> await(last, PAID));
        assertEquals(new Supervision.Outlook(false, Optional.empty(), false), supervision.outlook(slots(1)));
        assertEquals(List.of(create("other")), claimAll());
    }

    @Test
    void everyEndingOfTheLastSubtaskWakesTheWaiter() {
        Map<Consumer<Long>, String> endings = new LinkedHashMap<>();
        endings.put(this::finish, "ok");
        endings.put(this::ruin, "failed");
        endings.put(id -> tasks.cancel(List.of(id)), "failed");
        endings.put(id -> claims.complete(ClaimRef.forced(id), null), "ok");
        endings.put(id -> claims.complete(ClaimRef.withoutToken(id), null), "ok");
        endings.put(
                id -> {
                    long parent = create("outsider");
                    tasks.link(parent, id);
                    ruin(parent);
                },
                "failed");
        endings.put(
                id -> {
                    tasks.edit(id, task -> task.review(true));
                    finish(id);
                    tasks.approve(id);
                },
                "ok");
        endings.put(
                id -> {
                    claim(id);
                    clock.advance(HOUR);
                    claims.claim(ClaimRequest.builder().lane("empty").build());
                },
                "failed");
        endings.forEach((ending, answer) -> {
            ClaimRef waiter = start("waiter");
            long subtask = spawn(waiter, NewTask.titled("subtask").maxAttempts(1));
            assertEquals("pending", await(waiter, Wait.forSubtasks()));
            assertReason("subtasks", waiter.taskId());
            ending.accept(subtask);
            assertStatus(READY, waiter.taskId());
            ClaimRef next = again(waiter);
            assertEquals(answer, await(next, Wait.forSubtasks()));
            claims.complete(next, null);
        });
    }

    @Test
    void aSubtaskThatIsRetriedIsWaitedForAgain() {
        ClaimRef waiter = start("waiter");
        long flaky = spawn(waiter, "flaky");
        long other = spawn(waiter, "other");
        await(waiter, Wait.forSubtasks());
        ruin(flaky);
        tasks.retry(List.of(flaky));
        finish(other);
        assertStatus(TODO, waiter.taskId());
        finish(flaky);
        assertEquals("ok", await(again(waiter), Wait.forSubtasks()));
    }

    @Test
    void aSubtaskThatIsImportedAsDoneIsNotWaitedFor() {
        ClaimRef waiter = start("waiter");
        ImportRow.Past done = new ImportRow.Past(DONE, "42", 0, null, false, null, null, null, ImportRow.History.NONE);
        BoardInternals.of(board)
                .flows()
                .spawnRows(
                        waiter,
                        List.of(new ImportRow("", null, NewTask.titled("old").build(), done)));
        assertEquals("ok", await(waiter, Wait.forSubtasks()));
        assertEquals(
                Optional.of("42"), tasks.subtasks(waiter.taskId()).findFirst().flatMap(Task::result));
    }

    @Test
    void eachPhaseOfSubtasksHasItsOwnAnswer() {
        ClaimRef claim = start("phases");
        long first = spawn(claim, "first");
        await(claim, Wait.forSubtasks());
        finish(first);
        claim = again(claim);
        assertEquals("ok", await(claim, Wait.forSubtasks()));
        long second = spawn(claim, "second");
        assertEquals("pending", await(claim, Wait.forSubtasks()));
        ruin(second);
        claim = again(claim);
        assertEquals(
                List.of("ok", "failed"), List.of(await(claim, Wait.forSubtasks()), await(claim, Wait.forSubtasks())));
    }

    @Test
    void theFirstSignalOfANameCountsAndMayComeEarly() {
        long id = create("order");
        assertTrue(tasks.signal(id, "paid", "card"));
        assertFalse(tasks.signal(id, "paid", "cash"));
        ClaimRef claim = claim(id).ref();
        assertEquals(Optional.of("card"), claims.await(claim, PAID).payload());

        await(claim, Wait.forSignal("shipped"));
        tasks.signal(id, "something else", null);
        tasks.edit(id, task -> task.title("an edit wakes nothing"));
        assertWhy(id, "'shipped'");
        tasks.signal(id, "shipped", null);
        finish(id);
        assertFalse(tasks.signal(id, "shipped", null));
        assertRefused("no_task", "99", () -> tasks.signal(99, "paid", null));
    }

    @Test
    void aTimeoutNeedsNoDispatcherAndIsTheAnswerForGood() {
        ClaimRef claim = start("order");
        Wait wait = PAID.withTimeout(HOUR);
        await(claim, wait);
        assertEquals(
                Optional.of(clock.instant().plus(HOUR)),
                tasks.why(claim.taskId()).until());
        clock.advance(HOUR.plusSeconds(1));
        assertStatus(READY, claim.taskId());
        tasks.signal(claim.taskId(), "paid", "too late");

        claim = again(claim);
        assertEquals("timed_out", await(claim, wait));
        claim = rerun(claim);
        assertEquals("timed_out", await(claim, wait));
        assertEquals("ok", await(claim, wait), "the second wait of a run is another one");
    }

    @Test
    void aSignalInTimeCountsHoweverLateTheTaskRuns() {
        ClaimRef claim = start("order");
        await(claim, PAID.withTimeout(HOUR));
        tasks.signal(claim.taskId(), "paid", null);
        clock.advance(Duration.ofDays(1));
        assertEquals("ok", await(again(claim), PAID.withTimeout(HOUR)));
    }

    @Test
    void aDelayCountsFromTheFirstRunThatAsked() {
        ClaimRef claim = start("sleeper");
        await(claim, Wait.forDelay(HOUR).named("nap"));
        clock.advance(HOUR.dividedBy(2));
        claims.block(ClaimRef.withoutToken(claim.taskId()), "hold on");
        tasks.unblock(List.of(claim.taskId()), null);
        assertEquals("pending", await(again(claim), Wait.forDelay(HOUR).named("nap")));
        clock.advance(HOUR.dividedBy(2));
        ClaimRef last = again(claim);
        assertEquals("ok", await(last, Wait.forDelay(HOUR).named("nap")));
        assertRefused("wait_differs", "'nap'", () -> await(last, PAID.named("nap")));
        assertEquals("timed_out", await(last, PAID.withTimeout(Duration.ZERO)));
    }

    @Test
    void whatRacesASuspensionIsNotLost() {
        try (Board other = openAgain()) {
            for (int i = 0; i < 40; i++) {
                ClaimRef claim = start("racer");
                ClaimRef subtask =
                        i % 2 == 0 ? null : claim(spawn(claim, "subtask")).ref();
                CompletableFuture<?> rival = CompletableFuture.supplyAsync(() -> subtask == null
                        ? other.tasks().signal(claim.taskId(), "paid", null)
                        : other.claims().complete(subtask, null));
                String state = await(claim, subtask == null ? PAID : Wait.forSubtasks());
                rival.join();
                assertStatus(state.equals("ok") ? TaskStatus.RUNNING : READY, claim.taskId());
            }
        }
    }

    @Test
    void aWaitThatNeedsAPersonIsExplainedAndEndsAWaitForTheTask() {
        ClaimRef waiter = claim(create(NewTask.titled("waiter").batch("b"))).ref();
        ClaimRef middle = claim(spawn(waiter, "middle")).ref();
        long leaf = spawn(middle, "leaf");
        claims.complete(middle, null);
        await(waiter, Wait.forSubtasks());
        TaskQuery query = TaskQuery.builder().ids(List.of(waiter.taskId())).build();
        assertTrue(tasks.await(query, Duration.ZERO).timedOut());

        claims.block(ClaimRef.withoutToken(leaf), "which colour?");
        assertWhy(waiter.taskId(), leaf + " (blocked", leaf);
        assertFalse(tasks.await(query, Duration.ZERO).timedOut());
        assertEquals("blocked", tasks.batch("b").verdict());
    }

    @Test
    void whatACancelledSubtaskReadiesWaitsForItsProcesses() {
        ClaimRef waiter = claim(create(command())).ref();
        ClaimRef middle = claim(spawn(waiter, "middle")).ref();
        long cleanUp = create(command().afterAny(middle.taskId()));
        long leaf = spawn(middle, command());
        claims.complete(middle, null);
        await(waiter, Wait.forSubtasks());
        Attempt attempt = dispatch(1).get(0);

        tasks.cancel(List.of(leaf));
        assertStatus(READY, waiter.taskId(), cleanUp);
        assertEquals(List.of(), dispatch(2));
        assertWhy(waiter.taskId(), "processes of task " + leaf, leaf);
        end(AttemptEnd.exited(attempt.run().id(), 143));
        assertEquals(2, dispatch(2).size());
    }

    @Test
    void aWaiterDoesNotKeepItsOwnSubtaskFromAnOrderedResource() {
        board.lanes().setResource("customer", resource -> resource.ordered(true));
        ClaimRef waiter =
                claim(create(NewTask.titled("waiter").resource("customer"))).ref();
        long subtask = spawn(waiter, NewTask.titled("subtask").resource("customer"));
        assertEquals(List.of(), claimAll());
        await(waiter, Wait.forSubtasks().withTimeout(HOUR));
        assertEquals(subtask, claims.complete(claim().ref(), null).id());
        assertEquals(List.of(waiter.taskId()), claimAll());
    }

    @Test
    void aFreshRetryForgetsEverything() {
        ClaimRef claim = start("order");
        tasks.signal(claim.taskId(), "paid", null);
        await(claim, PAID);
        String key = claims.step(claim, "charge", given -> given);
        long old = spawn(claim, NewTask.titled("label").key("label"));
        claims.progress(claim, 1, 2L, null);
        claims.failPermanently(claim, "no");

        tasks.retry(List.of(claim.taskId()), RetryOptions.none().fresh());
        assertStatus(CANCELLED, old);
        assertEquals(Optional.empty(), tasks.flow(claim.taskId()).progress());
        ClaimRef next = again(claim);
        assertNotEquals(key, claims.step(next, "charge", given -> given));
        assertNotEquals(old, spawn(next, NewTask.titled("label").key("label")));
        assertEquals("pending", await(next, PAID));
    }
}
