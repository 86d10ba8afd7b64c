package io.kanban.contract;

import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.FAILED;
import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.RUNNING;
import static io.kanban.TaskStatus.TODO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.kanban.BulkChange;
import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.NewTask;
import io.kanban.RetryOptions;
import io.kanban.TaskQuery;
import io.kanban.Wait;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Retries that also rerun what depends on a task. */
abstract class DownstreamContract extends BoardContract {
    private static final TaskQuery BATCH = TaskQuery.builder().batch("b").build();
    private static final RetryOptions DOWNSTREAM = RetryOptions.none().downstream();

    @AfterEach
    void theCountsStillAgree() {
        assertNotEquals("damaged", board.maintenance().doctor().status());
    }

    @Test
    void downstreamRerunsEveryDescendantInOrder() {
        long root = create("root");
        long side = create("side");
        long middle = createAfter(root);
        long join = create(NewTask.titled("join").after(middle).after(side).after(root));
        long reviewed = create(NewTask.titled("reviewed").afterAny(join).review(true));
        List.of(root, side, middle, join, reviewed).forEach(this::finish);
        tasks.archive(List.of(middle));

        tasks.retry(List.of(root), DOWNSTREAM);

        assertStatus(DONE, side);
        assertStatus(TODO, middle, join, reviewed);
        for (long next : List.of(root, middle, join, reviewed)) {
            Claim claim = claim();
            assertEquals(next, claim.task().id());
            assertEquals(List.of(), claimAll());
            claims.complete(claim.ref(), null);
        }
    }

    @Test
    void downstreamReachesPastSkippedTasksUnlessTheyStaySkipped() {
        long one = create(member());
        long two = create(member());
        long join = create(NewTask.titled("join").after(one).after(two));
        long cleanup = create(NewTask.titled("cleanup").afterAny(join));
        ruin(one);
        ruin(two);
        finish(cleanup);

        tasks.retry(List.of(one), DOWNSTREAM);
        assertStatus(DONE, cleanup);

        assertEquals(
                List.of(two, cleanup),
                tasks.retryAll(BATCH, DOWNSTREAM).ids().boxed().toList());
        assertStatus(TODO, join, cleanup);
    }

    @Test
    void downstreamIsRefusedWhileADescendantRuns() {
        long held = create(member());
        long free = create(member());
        long middle = create(NewTask.titled("middle").afterAny(held));
        long running = createAfter(middle);
        ruin(held);
        ruin(free);
        finish(middle);
        claim(running);

        assertRefused("wrong_status", "task " + running + " is running", () -> tasks.retry(List.of(held), DOWNSTREAM));
        BulkChange change = tasks.retryAll(BATCH, DOWNSTREAM);

        assertEquals(List.of(1L, 1L), List.of(change.changed(), change.refused()));
        assertStatus(FAILED, held);
        assertStatus(DONE, middle);
        assertStatus(RUNNING, running);
        assertStatus(READY, free);
    }

    @Test
    void downstreamOfASubtaskIsWhatUsedIt() {
        long discover = create("discover");
        long merge = createAfter(discover);
        Claim first = claim(discover);
        long part = claims.spawn(first.ref(), NewTask.titled("part").build()).id();
        claims.complete(first.ref(), null);
        finish(part);
        finish(merge);

        long planner = create("planner");
        Claim second = claim(planner);
        long piece = claims.spawn(second.ref(), NewTask.titled("piece").build()).id();
        finish(piece);
        claims.await(second.ref(), Wait.forSubtasks());
        claims.complete(second.ref(), null);

        tasks.retry(List.of(part, piece), DOWNSTREAM);

        assertStatus(DONE, discover);
        assertStatus(TODO, merge);
        assertStatus(READY, part, piece, planner);
    }

    @Test
    void aSpawnerThatFailedWaitsAgainForASubtaskThatIsRetriedDownstream() {
        long planner = create("planner");
        ClaimRef run = claim(planner).ref();
        claims.step(run, "charge", key -> "receipt");
        long piece = claims.spawn(run, NewTask.titled("piece").build()).id();
        ruin(piece);
        assertEquals("failed", claims.await(run, Wait.forSubtasks()).state());
        claims.release(run);
        ruin(planner);

        tasks.retry(List.of(piece), DOWNSTREAM);
        assertEquals(
                "pending",
                claims.await(claim(planner).ref(), Wait.forSubtasks()).state());
        finish(piece);
        run = claim(planner).ref();
        assertEquals("receipt", claims.step(run, "charge", key -> "charged twice"));
        assertEquals("ok", claims.await(run, Wait.forSubtasks()).state());
    }

    private static NewTask.Builder member() {
        return NewTask.titled("member").batch("b");
    }
}
