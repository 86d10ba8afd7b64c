package io.kanban.contract;

import static io.kanban.TaskStatus.BLOCKED;
import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.REVIEW;
import static io.kanban.TaskStatus.RUNNING;
import static io.kanban.TaskStatus.SKIPPED;
import static io.kanban.TaskStatus.TODO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRef;
import io.kanban.Comment;
import io.kanban.Event;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.WaitResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Parents, children, the operator's moves and waiting. */
public abstract class DependencyContract extends BoardContract {
    @Test
    void theLastParentReadiesItsChild() {
        long one = create("one");
        long two = create("two");
        long child = create(NewTask.titled("join").after(one).after(two));
        finish(one);
        assertStatus(TODO, child);
        assertEquals(List.of(two), tasks.why(child).waitingFor());
        finish(two);
        assertStatus(READY, child);
        assertEquals(List.of("created", "ready"), eventKinds(child));
    }

    @Test
    void aFailureSkipsWhatNeedsItAndRetryRestoresIt() {
        long root = create("root");
        long child = createAfter(root);
        long grandchild = createAfter(child);
        long cleanup = create(NewTask.titled("cleanup").afterAny(grandchild));
        ruin(root);
        assertStatus(SKIPPED, child, grandchild);
        assertStatus(READY, cleanup);
        assertRefused("wrong_status", "parent", () -> tasks.retry(List.of(child)));
        tasks.archive(List.of(root, child));
        Task retried = tasks.retry(List.of(child, root)).get(1);
        assertEquals(List.of(READY, 0, false), List.of(retried.status(), retried.attempts(), retried.archived()));
        assertStatus(TODO, child, grandchild, cleanup);
        assertEquals(3L, board.stats().counts().get(TODO));
    }

    @Test
    void aForcedRetryLeavesStartedChildrenAlone() {
        long root = create("root");
        long started = createAfter(root);
        long unstarted = createAfter(root);
        finish(root);
        claim(started);
        assertRefused("wrong_status", "done", () -> tasks.retry(List.of(root)));
        tasks.forceRetry(List.of(root));
        assertStatus(RUNNING, started);
        assertStatus(TODO, unstarted);
    }

    @Test
    void linksRefuseCyclesAndStartedChildren() {
        long a = create("a");
        long b = createAfter(a);
        long c = createAfter(b);
        assertRefused("cycle", a + " -> " + b + " -> " + c + " -> " + a, () -> tasks.link(c, a));
        assertRefused("cycle", a + " -> " + a, () -> tasks.link(a, a));
        long other = create("other");
        claim(other);
        assertRefused("wrong_status", "running", () -> tasks.link(a, other));
        assertRefused("no_link", "does not depend", () -> tasks.unlink(b, a));
    }

    @Test
    void unlinkingOrLooseningABrokenParentRestoresTheChild() {
        long parent = create("parent");
        ruin(parent);
        long one = createAfter(parent);
        long two = createAfter(parent);
        assertStatus(SKIPPED, one, two);
        assertEquals(READY, tasks.unlink(parent, one).status());
        assertEquals(READY, tasks.linkAny(parent, two).status());
    }

    @Test
    void aPersonsGateOutlastsItsParents() {
        long parent = create("parent");
        long blocked = createAfter(parent);
        claims.block(ClaimRef.withoutToken(blocked), "which bucket?");
        finish(parent);
        assertStatus(BLOCKED, blocked);
        assertTrue(tasks.why(blocked).message().contains("which bucket?"));
        assertEquals(
                READY, tasks.unblock(List.of(blocked), "the red one").get(0).status());
        assertEquals(
                List.of("which bucket?", "the red one"),
                tasks.comments(blocked).stream().map(Comment::text).toList());
    }

    @Test
    void severalIdsChangeTogetherOrNotAtAll() {
        long open = create("open");
        long done = create("done");
        finish(done);
        assertRefused("wrong_status", "done", () -> tasks.cancel(List.of(open, done)));
        assertRefused("no_task", "99", () -> tasks.cancel(List.of(open, 99L)));
        assertRefused("wrong_status", "ready", () -> tasks.archive(List.of(done, open)));
        assertEquals(List.of("created"), eventKinds(open));
        assertEquals(1L, board.stats().counts().get(DONE));
    }

    @Test
    void reviewHoldsDependantsAndReworkIsFree() {
        long id = create(NewTask.titled("draft").review(true).maxAttempts(1));
        long child = createAfter(id);
        finish(id);
        assertStatus(REVIEW, id);
        assertEquals(READY, tasks.requestChanges(id, "shorter").status());
        assertEquals(REVIEW, claims.complete(ClaimRef.withoutToken(id), "v2").status());
        assertRefused("wrong_status", "review", () -> claims.complete(ClaimRef.withoutToken(id), null));
        assertStatus(TODO, child);
        assertEquals(0, tasks.approve(id).attempts());
        assertStatus(READY, child);
    }

    @Test
    void aWaitEndsWhenAllAreFinalOrStuckBehindAPerson() {
        long gate = create("gate");
        long busy = create("busy");
        long child = create(
                NewTask.titled("child").batch("b").after(createAfter(gate)).after(busy));
        TaskQuery batch = TaskQuery.builder().batch("b").build();
        assertTrue(tasks.await(batch, Duration.ZERO).timedOut());
        CompletableFuture<WaitResult> waiting = CompletableFuture.supplyAsync(() -> tasks.await(batch, PATIENCE));
        claims.block(ClaimRef.withoutToken(gate), "ask");
        assertEquals(
                List.of(false, false),
                List.of(waiting.join().timedOut(), waiting.join().allDone()));
        claims.complete(ClaimRef.forced(child), null);
        tasks.archive(List.of(child));
        assertTrue(tasks.await(batch, PATIENCE).allDone());
        assertRefused(
                "no_batch",
                "typo",
                () -> tasks.await(TaskQuery.builder().batch("typo").build(), null));
    }

    @Test
    void theEventFeedResumesAndWakes() {
        long id = create("t");
        long cursor = board.events().latestId();
        assertFalse(board.events().awaitAfter(cursor, Duration.ZERO));
        CompletableFuture<Boolean> woken =
                CompletableFuture.supplyAsync(() -> board.events().awaitAfter(cursor, PATIENCE));
        finish(id);
        assertTrue(woken.join());
        List<Event> events = board.events().since(cursor).toList();
        assertEquals(
                List.of("claimed", "completed"),
                events.stream().map(Event::kind).toList());
        assertEquals(Map.of("status", "done"), events.get(1).data());
        assertEquals(tasks.runs(id).get(0).id(), events.get(1).runId().orElseThrow());
    }

    @Test
    void aLongSeededHistoryFollowsTheModel() {
        Random random = new Random(7);
        BoardModel.Move[] moves = BoardModel.Move.values();
        new BoardModel(board, clock)
                .run(Stream.generate(() -> new BoardModel.Step(
                                moves[random.nextInt(moves.length)], random.nextInt(210), random.nextInt(210)))
                        .limit(400)
                        .toList());
    }
}
