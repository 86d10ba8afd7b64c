package io.kanban.contract;

import static io.kanban.TaskStatus.CANCELLED;
import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.FAILED;
import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.SKIPPED;
import static io.kanban.TaskStatus.TODO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.BulkChange;
import io.kanban.Claim;
import io.kanban.ClaimLostException;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.RetryOptions;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.Wait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Changes to all of a query's matches. */
abstract class BulkContract extends BoardContract {
    private static final TaskQuery BATCH = TaskQuery.builder().batch("b").build();
    private static final RetryOptions PLAIN = RetryOptions.none();

    /** More than go into the first few transactions. */
    private static final int MANY = 300;

    @AfterEach
    void theCountsStillAgree() {
        assertNotEquals("damaged", board.maintenance().doctor().status());
    }

    @Test
    void cancelTakesTheUnfinishedMatchesOnly() {
        long done = create(member());
        long running = create(member());
        long waiting = create(member().after(running));
        long outside = createAfter(waiting);
        long other = create("other");
        finish(done);
        claim(running);

        BulkChange change = tasks.cancelAll(BATCH);

        assertEquals(List.of(running, waiting), change.ids().boxed().toList());
        assertStatus(CANCELLED, running, waiting);
        assertStatus(DONE, done);
        assertStatus(SKIPPED, outside);
        assertStatus(READY, other);
        assertEquals(0, tasks.cancelAll(BATCH).changed());
        assertRefused(
                "no_batch",
                "'c'",
                () -> tasks.cancelAll(TaskQuery.builder().batch("c").build()));
    }

    @Test
    void cancelLetsNoMatchStartOrBeSkippedWhateverTheOrderOfIds() {
        List<NewTask> chain = new ArrayList<>();
        for (int step = 0; step < MANY; step++) {
            NewTask.Builder task = member().key("k" + step);
            chain.add(
                    (step == 0 ? task : step % 2 == 0 ? task.after("k" + (step - 1)) : task.afterAny("k" + (step - 1)))
                            .build());
        }
        Collections.shuffle(chain, new Random(1));
        tasks.createAll(chain);
        long before = board.events().latestId();

        assertEquals(MANY, tasks.cancelAll(BATCH).changed());

        assertEquals(
                List.of("cancelled"),
                board.events()
                        .since(before)
                        .map(event -> event.kind())
                        .distinct()
                        .toList());
    }

    @Test
    void cancelRacingAWorkerLeavesEachTaskDoneOrCancelled() {
        tasks.createAll(Collections.nCopies(MANY, member().build()));
        CompletableFuture<Void> worker = CompletableFuture.runAsync(() -> {
            for (Optional<Claim> claim = claims.claim(ClaimRequest.any());
                    claim.isPresent();
                    claim = claims.claim(ClaimRequest.any())) {
                try {
                    claims.complete(claim.get().ref(), null);
                } catch (ClaimLostException cancelled) {
                    assertStatus(CANCELLED, claim.get().task().id());
                }
            }
        });

        long cancelled = tasks.cancelAll(BATCH).changed();
        worker.join();

        assertEquals(cancelled, tasks.count(BATCH).get(CANCELLED));
        assertEquals(MANY - cancelled, tasks.count(BATCH).get(DONE));
    }

    @Test
    void retryTakesFailedAndCancelledMatchesAndDoneOnesOnlyByForce() {
        long done = create(member());
        long failed = create(member());
        long skipped = create(member().after(failed));
        long cancelled = create(member());
        long archived = create(member());
        finish(done);
        ruin(failed);
        tasks.cancel(List.of(cancelled, archived));
        tasks.archive(List.of(archived));

        assertEquals(
                1,
                tasks.retryAll(BATCH.toBuilder().status(FAILED).build(), PLAIN).changed());
        assertStatus(TODO, skipped);
        assertEquals(
                List.of(cancelled), tasks.retryAll(BATCH, PLAIN).ids().boxed().toList());
        assertEquals(
                List.of(done),
                tasks.retryAll(BATCH, PLAIN.force()).ids().boxed().toList());
        assertStatus(CANCELLED, archived);
    }

    @Test
    void aChildIsNotRetriedBeforeAParentWithAHigherId() {
        List<NewTask> all = new ArrayList<>(
                Collections.nCopies(MANY, member().afterAny("root").build()));
        all.add(member().key("root").build());
        tasks.createAll(all);
        tasks.cancelAll(BATCH);
        long before = board.events().latestId();

        assertEquals(MANY + 1, tasks.retryAll(BATCH, PLAIN).changed());

        List<Long> order = board.events()
                .since(before)
                .map(event -> event.taskId().orElseThrow())
                .toList();
        assertTrue(order.indexOf(MANY + 1L) < order.indexOf((long) MANY), order::toString);
        assertEquals(MANY, tasks.count(BATCH).get(TODO));
    }

    @Test
    void archiveTakesWhatHasEndedUpToTheLimit() {
        List<Task> all = List.copyOf(tasks.createAll(Collections.nCopies(4, member().build())));
        all.subList(0, 3).forEach(task -> finish(task.id()));

        assertEquals(2, tasks.archiveAll(BATCH.toBuilder().limit(2).build()).changed());
        assertEquals(
                1,
                tasks.archiveAll(BATCH.toBuilder().includeArchived(true).build())
                        .changed());
        assertEquals(List.of(all.get(3).id()), ids(TaskQuery.builder()));
    }

    @Test
    void editPassesOverTheMatchesThatDoNotAllowIt() {
        long running = create(member());
        long gate = create(member());
        long plain = create(member());
        claim(running);

        assertEquals(3, tasks.editAll(BATCH, task -> task.priority(5)).changed());
        BulkChange moved = tasks.editAll(BATCH, task -> task.lane("slow"));
        BulkChange linked = tasks.editAll(BATCH, task -> task.after(gate));

        assertEquals(List.of(2L, 1L), List.of(moved.changed(), moved.refused()));
        assertEquals(List.of(gate, plain), ids(TaskQuery.builder().lane("slow")));
        assertEquals(List.of(1L, 2L), List.of(linked.changed(), linked.refused()));
        assertEquals(List.of(gate), tasks.get(plain).after());
        assertRefused("invalid_input", "key", () -> tasks.editAll(BATCH, task -> task.key("k")));
    }

    @Test
    void othersWriteBetweenTheGroupsAndAFailureSaysHowFarItCame() {
        tasks.createAll(Collections.nCopies(MANY, member().build()));
        AtomicInteger seen = new AtomicInteger();

        assertRefused(
                "partly_changed",
                "of the tasks had been changed",
                () -> tasks.editAll(BATCH, task -> {
                    if (seen.incrementAndGet() == 100) {
                        create(member());
                    }
                    task.label(seen.get() == MANY ? "" : "new");
                }));

        assertTrue(ids(TaskQuery.builder().label("new")).size() > 0);
        assertEquals(MANY + 1, tasks.editAll(BATCH, task -> task.label("new")).changed());
    }

    @Test
    void subtasksThatTheirSpawnerWillReplaceAreNotRetriedToo() {
        long spawner = create(member());
        Claim claim = claim(spawner);
        long part = claims.spawn(claim.ref(), NewTask.titled("part").build()).id();
        ruin(part);
        claims.failPermanently(claim.ref(), "a part failed");

        assertEquals(
                List.of(spawner),
                tasks.retryAll(BATCH, PLAIN.fresh()).ids().boxed().toList());
        assertEquals(0, tasks.retryAll(BATCH, PLAIN).changed());
        assertStatus(FAILED, part);
        assertEquals(0, tasks.retryAll(TaskQuery.all(), PLAIN).changed());

        finish(spawner);
        assertEquals("done", tasks.batch("b").verdict());
    }

    @Test
    void aRerunSpawnersOldFailuresNoLongerFailItsBatch() {
        long spawner = create(member());
        Claim claim = claim(spawner);
        long part = claims.spawn(claim.ref(), NewTask.titled("part").build()).id();
        claims.complete(claim.ref(), null);
        ruin(part);

        tasks.forceRetry(List.of(spawner));
        finish(spawner);

        assertEquals("done", tasks.batch("b").verdict());
    }

    @Test
    void aCancelledBatchComesBackWithItsSubtasks() {
        long spawner = create(member());
        Claim claim = claim(spawner);
        long part = claims.spawn(claim.ref(), NewTask.titled("part").build()).id();
        claims.await(claim.ref(), Wait.forSubtasks());

        assertEquals(2, tasks.cancelAll(BATCH).changed());
        tasks.retryAll(BATCH, PLAIN);

        assertEquals(0, tasks.count(BATCH).get(CANCELLED));
        assertStatus(READY, part);
    }

    private static NewTask.Builder member() {
        return NewTask.titled("member").batch("b");
    }
}
