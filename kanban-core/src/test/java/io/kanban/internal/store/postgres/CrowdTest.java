package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Claims;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.NotFoundException;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.testing.PostgresCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Many connections at once, with nothing forced. */
class CrowdTest extends PostgresTestBase {
    private static final int CROWD = 8;

    @Test
    void racingCreatorsOfABoardAllGetTheSameOne() throws Exception {
        List<String> hosts = together(i -> {
            Board board = board();
            board.tasks().create(NewTask.titled("t").key("k" + i % 2).build());
            return BoardInternals.of(board).boardLocation().hostId();
        });
        assertEquals(1, Set.copyOf(hosts).size());
        assertEquals(List.of("1 2"), query("SELECT (SELECT count(*) FROM board) || ' ' || count(*) FROM tasks"));
    }

    @Test
    void aGraphIsWorkedOffWithinItsLimitsWhileAFeedMissesNothing() throws Exception {
        Board board = board();
        board.lanes().set("narrow", lane -> lane.limit(2));
        List<NewTask> graph = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            NewTask.Builder task = NewTask.titled("t").key("t" + i).lane(i % 3 == 0 ? "narrow" : "wide");
            task.resources(i % 5 == 0 ? List.of("r" + i % 3) : List.of());
            graph.add(
                    i < 40
                            ? task.build()
                            : task.after("t" + (i - 40)).after("t" + (i - 39)).build());
        }
        board.tasks().createAll(graph);
        AtomicInteger done = new AtomicInteger();
        Future<List<Long>> feed = inBackground(() -> follow(board, () -> done.get() == graph.size()));
        Map<String, Semaphore> slots = Map.of(
                "narrow",
                new Semaphore(2),
                "wide",
                new Semaphore(99),
                "r0",
                new Semaphore(1),
                "r1",
                new Semaphore(1),
                "r2",
                new Semaphore(1));
        together(i -> {
            Board own = board();
            ClaimRequest request =
                    ClaimRequest.builder().maxWait(Duration.ofMillis(100)).build();
            while (done.get() < graph.size() && !Thread.currentThread().isInterrupted()) {
                for (Claim claim : own.claims().claimMany(request, 1 + i % 3)) {
                    Task task = claim.task();
                    List<String> used = Stream.concat(Stream.of(task.lane()), task.resources().stream())
                            .toList();
                    used.forEach(name -> assertTrue(slots.get(name).tryAcquire(), name + " is over its limit"));
                    task.after()
                            .forEach(id -> assertEquals(
                                    TaskStatus.DONE, own.tasks().get(id).status()));
                    used.forEach(name -> slots.get(name).release());
                    own.claims().complete(claim.ref(), "r");
                    done.incrementAndGet();
                }
            }
            return i;
        });
        assertEquals(List.of("400"), query("SELECT count(*) FROM runs"));
        assertEquals(400, board.stats().counts().get(TaskStatus.DONE));
        assertEquals(
                query("SELECT id FROM events ORDER BY id"),
                get(feed).stream().map(String::valueOf).toList());
    }

    @Test
    void randomMovesBreakNoInvariant() throws Exception {
        Board board = board();
        board.tasks().createAll(Collections.nCopies(30, task("t")));
        query("ALTER ROLE " + PostgresCluster.USER + " SET deadlock_timeout = '50ms'");
        closing(() -> query("ALTER ROLE " + PostgresCluster.USER + " RESET deadlock_timeout"));
        together(seed -> {
            Board own = board();
            Random random = new Random(seed);
            for (int i = 0; i < 150; i++) {
                try {
                    move(own, random.nextInt(9), 1 + random.nextInt(30), 1 + random.nextInt(30));
                } catch (ConflictException | NotFoundException | InvalidInputException refused) {
                    // Most random moves are against the rules.
                }
            }
            return seed;
        });
        assertEquals(List.of(), store().read(tx -> Invariants.violations(tx.handle())));
        assertNotEquals(List.of("0"), query("SELECT count(*) FROM edges"));
    }

    private static void move(Board board, int kind, long id, long other) {
        Tasks tasks = board.tasks();
        Claims claims = board.claims();
        switch (kind) {
            case 0 -> tasks.link(id, other);
            case 1 -> tasks.linkAny(id, other);
            case 2 -> tasks.children(id).stream().limit(1).forEach(child -> tasks.unlink(id, child));
            case 3 -> tasks.cancel(List.of(id));
            case 4, 5 -> tasks.forceRetry(List.of(id));
            case 6 -> claims.claim(ClaimRequest.any()).ifPresent(claim -> claims.complete(claim.ref(), null));
            case 7 ->
                claims.failPermanently(claims.claimTask(id, ClaimRequest.any()).ref(), "no");
            default ->
                tasks.create(NewTask.titled("child").after(id).afterAny(other).build());
        }
    }

    private static List<Long> follow(Board board, BooleanSupplier over) {
        List<Long> seen = new ArrayList<>();
        for (boolean last = false; !last; ) {
            last = over.getAsBoolean();
            long cursor = seen.isEmpty() ? 0 : seen.get(seen.size() - 1);
            board.events().awaitAfter(cursor, Duration.ofMillis(100));
            board.events().since(cursor).forEach(event -> seen.add(event.id()));
        }
        return seen;
    }

    private <T> List<T> together(IntFunction<T> work) throws Exception {
        CyclicBarrier start = new CyclicBarrier(CROWD);
        List<Future<T>> running = IntStream.range(0, CROWD)
                .mapToObj(i -> inBackground(() -> {
                    start.await();
                    return work.apply(i);
                }))
                .toList();
        List<T> results = new ArrayList<>();
        for (Future<T> one : running) {
            results.add(get(one));
        }
        return results;
    }

    @Test
    void manyKeysAreLookedUpWithoutReadingAllTheOthers() {
        int count = 3_000;
        Board board = board();
        board.tasks()
                .createAll(IntStream.range(0, count)
                        .mapToObj(i -> NewTask.titled("t").key("k" + i).build())
                        .toList());
        board.close();

        // A connection reports its figures when it ends.
        String ours = " WHERE schemaname = '" + schema + "'";
        eventually(() -> query("SELECT sum(n_tup_ins) >= " + count + " FROM pg_stat_user_tables" + ours)
                .equals(List.of("t")));
        long read = Long.parseLong(query("SELECT sum(idx_tup_read) FROM pg_stat_user_indexes" + ours
                        + " AND indexrelname LIKE 'tasks_key%'")
                .get(0));
        assertTrue(read < count, read + " index entries were read");
    }
}
