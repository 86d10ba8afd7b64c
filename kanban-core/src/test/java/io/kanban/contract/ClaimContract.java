package io.kanban.contract;

import static io.kanban.TaskStatus.BLOCKED;
import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.FAILED;
import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.RUNNING;
import static io.kanban.TaskStatus.TODO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimLostException;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Completion;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.WorkerBackend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Claims, tokens, leases and retries. */
public abstract class ClaimContract extends BoardContract {
    @Test
    void priorityGoesFirstThenIdAcrossLanes() {
        long low = create(NewTask.titled("low").lane("a").priority(-1));
        long first = create(NewTask.titled("first").lane("b"));
        long second = create(NewTask.titled("second").lane("a"));
        long urgent = create(NewTask.titled("urgent").lane("c").priority(5));
        create(command());
        assertTrue(claims.claim(ClaimRequest.builder().lane("none").build()).isEmpty());
        assertEquals(List.of(urgent, first, second, low), claimAll());
    }

    @Test
    void failuresBackOffDoublingAndThenFail() {
        long id = create(NewTask.titled("t").backoff(Duration.ofSeconds(10)));
        for (int seconds : new int[] {10, 20}) {
            claims.fail(claim().ref(), "boom");
            assertReason("backoff", id);
            clock.advance(Duration.ofSeconds(seconds).minusMillis(1));
            assertEquals(List.of(), claimAll());
            clock.advance(Duration.ofMillis(seconds * 250L + 1));
            assertStatus(READY, id);
            assertEquals(1L, board.stats().counts().get(READY));
        }
        Task failed = claims.fail(claim().ref(), "last");
        assertEquals(
                List.of(FAILED, 3, "last"),
                List.of(failed.status(), failed.attempts(), failed.lastError().get()));
        tasks.retry(List.of(id));
        assertEquals(4, claim().run().number());
    }

    @Test
    void aTokenOutlivesItsLeaseUntilTheRunIsSettled() {
        long id = create("t");
        Claim late = claim();
        clock.advance(HOUR);
        assertReason("lease_lapsed", id);
        claims.heartbeat(late.ref());
        assertEquals(List.of(), claimAll());
        clock.advance(HOUR);
        Claim next = claim();
        assertThrows(ClaimLostException.class, () -> claims.complete(late.ref(), "stale"));
        assertThrows(ClaimLostException.class, () -> claims.heartbeat(late.ref()));
        assertEquals("fresh", claims.complete(next.ref(), "fresh").result().get());
        assertThrows(ClaimLostException.class, () -> claims.complete(late.ref(), "stale"));
        assertEquals(List.of("expired", "completed"), outcomes(id));
    }

    @Test
    void repeatingACompletionChangesNothing() {
        long id = create("t");
        Completion completion = Completion.of(claim().ref())
                .withResult("one")
                .withSuccessors(List.of(NewTask.titled("next").after(id).build()));
        claims.complete(completion);
        assertEquals(
                "one", claims.complete(completion.withResult("two")).result().get());
        assertEquals(1, tasks.children(id).size());
        assertStatus(READY, tasks.children(id).get(0));
        assertThrows(ClaimLostException.class, () -> claims.fail(completion.claim(), "late"));
    }

    @Test
    void aTimeoutCapsRenewals() {
        long id = create(NewTask.titled("t").timeout(Duration.ofMinutes(20)).maxAttempts(1));
        Claim claim = claim();
        clock.advance(Duration.ofMinutes(10));
        assertEquals(
                claim.run().startedAt().plusSeconds(1_200),
                claims.heartbeat(claim.ref()).leaseExpiresAt().get());
        clock.advance(Duration.ofMinutes(10));
        claimAll();
        assertEquals(List.of("timed_out"), outcomes(id));
    }

    @Test
    void aRunningTaskNeedsItsTokenOrARecordedForce() {
        long id = create(NewTask.titled("t").review(true));
        Claim claim = claim();
        assertRefused("token_required", "running", () -> claims.complete(ClaimRef.withoutToken(id), null));
        assertEquals(DONE, claims.complete(ClaimRef.forced(id), null).status());
        assertEquals(true, board.events().ofTask(id, 0).toList().get(2).data().get("forced"));
        assertThrows(ClaimLostException.class, () -> claims.heartbeat(claim.ref()));
        assertRefused("has_command", "command", () -> claims.complete(ClaimRef.withoutToken(create(command())), null));
        assertThrows(ClaimLostException.class, () -> claims.complete(ClaimRef.of(create("ready"), "guess"), null));
    }

    @Test
    void aHundredFreeReturnsInARowBlockTheTask() {
        long id = create(NewTask.titled("t").maxAttempts(1));
        assertEquals(TODO, claims.defer(claim().ref(), HOUR).status());
        clock.advance(HOUR);
        for (int i = 2; i < 100; i++) {
            assertEquals(READY, claims.release(claim().ref()).status());
        }
        assertEquals(BLOCKED, claims.release(claim().ref()).status());
        tasks.unblock(List.of(id), null);
        assertEquals(READY, claims.release(claim().ref()).status());
    }

    @Test
    void theDeathOfANamedProcessFreesItsTask() throws Exception {
        long id = create(NewTask.titled("t").backoff(Duration.ZERO));
        Process process = new ProcessBuilder("sleep", "600").start();
        try {
            claims.claimTask(id, ClaimRequest.builder().pid(process.pid()).build());
            assertEquals(List.of(), claimAll());
        } finally {
            process.destroyForcibly().waitFor();
        }
        assertEquals(List.of(id), claimAll());
        assertEquals(List.of("crashed", "open"), outcomes(id));
        assertRefused(
                "invalid_input",
                "not a live process",
                () -> claims.claim(ClaimRequest.builder().pid(process.pid()).build()));
    }

    @Test
    void bulkCompletionIsAllOrNothing() {
        long one = create("one");
        long two = create("two");
        long child = createAfter(one);
        Completion good = Completion.of(claim(one).ref());
        Completion other = Completion.of(claim(two).ref());
        assertThrows(
                ClaimLostException.class,
                () -> claims.completeAll(List.of(good, Completion.of(ClaimRef.of(two, "wrong")))));
        assertStatus(RUNNING, one, two);
        assertEquals(
                child,
                claims.completeAndClaim(good, ClaimRequest.any())
                        .orElseThrow()
                        .task()
                        .id());
        assertEquals(2, claims.completeAll(List.of(other, other)).size());
        assertEquals(2L, board.stats().counts().get(DONE));
    }

    @Test
    void aWaitingClaimGetsWorkFromAnotherHandleAndFromTime() {
        ClaimRequest patient = ClaimRequest.builder().maxWait(PATIENCE).build();
        assertTrue(claims.claim(
                        ClaimRequest.builder().maxWait(Duration.ofMillis(20)).build())
                .isEmpty());
        CompletableFuture<Optional<Claim>> waiting = CompletableFuture.supplyAsync(() -> claims.claim(patient));
        try (Board other = openAgain()) {
            long id = other.tasks()
                    .create(NewTask.titled("t")
                            .notBefore(clock.instant().plusSeconds(1))
                            .build())
                    .id();
            clock.advance(Duration.ofSeconds(1));
            assertEquals(id, waiting.join().orElseThrow().task().id());
        }
    }

    @Test
    void racingClaimersNeverShareATask() throws Exception {
        tasks.createAll(Collections.nCopies(200, NewTask.titled("t").build()));
        Callable<List<Long>> claimer = () -> {
            List<Long> mine = new ArrayList<>();
            for (Optional<Claim> claim = claims.claim(ClaimRequest.any());
                    claim.isPresent();
                    claim = claims.claim(ClaimRequest.any())) {
                mine.add(claims.complete(claim.get().ref(), null).id());
            }
            return mine;
        };
        ExecutorService pool = Executors.newFixedThreadPool(8);
        List<Long> all = new ArrayList<>();
        try {
            for (Future<List<Long>> claimed : pool.invokeAll(Collections.nCopies(8, claimer))) {
                all.addAll(claimed.get());
            }
        } finally {
            pool.shutdown();
        }
        assertEquals(List.of(200, 200), List.of(all.size(), Set.copyOf(all).size()));
        assertEquals(200L, board.stats().counts().get(DONE));
    }

    @Test
    void callersThatShareACommitEachGetTheirOwnAnswer() {
        ExecutorService pool = Executors.newFixedThreadPool(12);
        try {
            IntStream.range(0, 12)
                    .mapToObj(thread -> CompletableFuture.runAsync(() -> lifecyclesAs("w" + thread), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            pool.shutdown();
        }
        assertEquals(12 * 20L, board.stats().counts().get(DONE));
        assertEquals(12 * 20 * 3, board.events().since(0).count());
    }

    private void lifecyclesAs(String name) {
        for (int i = 0; i < 20; i++) {
            assertEquals(name, tasks.create(NewTask.titled(name).build()).title());
            assertRefused(
                    "invalid_input", "verify", () -> create(NewTask.titled(name).verify("x")));
            Claim claim = claims.claim(ClaimRequest.builder()
                            .worker(name)
                            .maxWait(PATIENCE)
                            .build())
                    .orElseThrow();
            assertEquals(name, claim.run().worker());
            assertThrows(
                    ClaimLostException.class,
                    () -> claims.complete(ClaimRef.of(claim.task().id(), "wrong"), "no"));
            assertEquals(name, claims.complete(claim.ref(), name).result().get());
        }
    }

    @Test
    void aLapsedPrefetchIsFreeOnce() {
        long started = create(NewTask.titled("started").backoff(Duration.ZERO));
        long prefetched = create("prefetched");
        create(NewTask.titled("must not start twice").maxAttempts(1));
        WorkerBackend workerBackend = BoardInternals.of(board).workerBackend();
        assertEquals(
                2,
                workerBackend
                        .exchange(List.of(), ClaimRequest.any(), 1, 5, Set.of())
                        .size());
        clock.advance(HOUR);
        assertEquals(
                1,
                workerBackend
                        .exchange(List.of(), ClaimRequest.any(), 1, 5, Set.of())
                        .size());
        assertEquals(
                List.of(1, 0),
                List.of(tasks.get(started).attempts(), tasks.get(prefetched).attempts()));
        assertEquals(List.of("released"), outcomes(prefetched));
    }
}
