package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Claims;
import io.kanban.Comment;
import io.kanban.Event;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.Sql;
import io.kanban.testing.MovableClock;
import io.kanban.testing.PostgresCluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each race is forced: one write has decided and not yet committed when the other starts. */
class RaceTest extends PostgresTestBase {
    private final MovableClock clock = new MovableClock();
    private Board board;
    private Tasks tasks;
    private Claims claims;

    @BeforeEach
    void open() {
        board = closing(at(cluster.url(schema)).clock(clock).openOrCreate());
        tasks = board.tasks();
        claims = board.claims();
    }

    @Test
    void twoParentsFinishingTogetherReadyTheirChild() throws Exception {
        Claim one = claimed(create());
        Claim other = claimed(create());
        long child = tasks.create(NewTask.titled("c")
                        .after(one.task().id())
                        .after(other.task().id())
                        .build())
                .id();
        assertEquals(List.of("ok", "ok"), overlap(() -> complete(one), () -> complete(other)));
        assertEquals(TaskStatus.READY, tasks.get(child).status());
    }

    @Test
    void aClaimPassesOverATaskThatIsBeingLinked() throws Exception {
        long parent = claimed(create()).task().id();
        long child = create();
        assertEquals(List.of("ok", "none"), overlap(() -> tasks.link(parent, child), this::claimAny));
        assertEquals(TaskStatus.TODO, tasks.get(child).status());
    }

    @Test
    void aLinkIsRefusedForATaskThatIsBeingClaimed() throws Exception {
        long parent = claimed(create()).task().id();
        long child = create();
        assertEquals(List.of("ok", "wrong_status"), overlap(this::claimAny, () -> tasks.link(parent, child)));
        assertEquals(List.of(), tasks.children(parent));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLinkAndItsParentsEndLeaveTheChildReady(boolean linkFirst) throws Exception {
        Claim parent = claimed(create());
        long child = create();
        assertEquals(
                List.of("ok", "ok"),
                overlap(linkFirst, () -> tasks.link(parent.task().id(), child), () -> complete(parent)));
        assertEquals(TaskStatus.READY, tasks.get(child).status());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewChildOfAFailingParentIsSkipped(boolean createFirst) throws Exception {
        Claim parent = claimed(create());
        NewTask child = NewTask.titled("c").key("c").after(parent.task().id()).build();
        overlap(createFirst, () -> tasks.create(child), () -> claims.failPermanently(parent.ref(), "no"));
        assertEquals(TaskStatus.SKIPPED, tasks.get("c").status());
    }

    @Test
    void twoLinksThatShareNoTaskCannotCloseACycle() throws Exception {
        long a = create();
        long b = tasks.create(NewTask.titled("b").after(a).build()).id();
        long c = create();
        long d = tasks.create(NewTask.titled("d").after(c).build()).id();
        assertEquals(List.of("ok", "cycle"), overlap(() -> tasks.link(b, c), () -> tasks.link(d, a)));
    }

    @Test
    void oneKeyMakesOneTask() throws Exception {
        NewTask keyed = NewTask.titled("once").key("k").build();
        Callable<Object> create = () -> tasks.create(keyed).created() ? "created" : "found";
        assertEquals(List.of("created", "found"), overlap(create, create));
        assertEquals(1, tasks.list(TaskQuery.all()).count());
    }

    @Test
    void aLanesLastSlotGoesToOneClaimer() throws Exception {
        board.lanes().set("default", lane -> lane.limit(1));
        create();
        long second = create();
        assertEquals(List.of("ok", "none"), overlap(this::claimAny, this::claimAny));
        assertEquals(TaskStatus.READY, tasks.get(second).status());
    }

    @Test
    void aResourcesLastSlotGoesToOneClaimer() throws Exception {
        tasks.create(NewTask.titled("a").resource("gpu").build());
        long second = tasks.create(
                        NewTask.titled("b").lane("other").resource("gpu").build())
                .id();
        assertEquals(List.of("ok", "none"), overlap(this::claimAny, this::claimAny));
        assertEquals(TaskStatus.READY, tasks.get(second).status());
    }

    @Test
    void aLimitThatAnotherProcessSetBindsTheNextClaim() {
        claimed(create());
        create();
        board().lanes().set("default", lane -> lane.limit(1));
        assertEquals(Optional.empty(), claimAny());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCompletionAtTheInstantOfExpiryIsAcceptedOrLostButNeverBoth(boolean completionFirst) throws Exception {
        Claim claim = claimed(create());
        clock.advance(Duration.between(clock.instant(), claim.leaseExpiresAt()));
        List<String> ends = overlap(completionFirst, () -> complete(claim), this::claimAny);
        assertEquals(completionFirst ? List.of("ok", "none") : List.of("ok", "claim_lost"), ends);
        assertEquals(
                completionFirst ? List.of("completed") : List.of("expired", "open"),
                tasks.runs(claim.task().id()).stream()
                        .map(run -> run.outcome().orElse("open"))
                        .toList());
    }

    @Test
    void aClaimThatWaitedForALockGetsItsWholeLease() throws Exception {
        long id = create();
        Turnstile turnstile = closing(new Turnstile(this, "events"));
        Future<Comment> holder = turnstile.hold(() -> tasks.comment(id, "in the way"));
        Future<Claim> claim = inBackground(() -> claimed(id));
        eventually(() -> turnstile.waiting() == 2);
        clock.advance(Duration.ofHours(1));
        turnstile.open();
        get(holder);
        assertEquals(clock.instant().plus(Duration.ofMinutes(15)), get(claim).leaseExpiresAt());
    }

    @Test
    void unrelatedWritersPassATransactionThatIsUnderWay() throws Exception {
        Claim held = claimed(create());
        create();
        Turnstile turnstile = closing(new Turnstile(this, "counters"));
        Future<Task> first = turnstile.hold(() -> complete(held));
        assertEquals(TaskStatus.DONE, complete(claimAny().orElseThrow()).status());
        create();
        assertEquals(1, turnstile.waiting());
        turnstile.open();
        assertEquals(TaskStatus.DONE, get(first).status());
    }

    @Test
    void aCursorWaitsForAnEventThatCommitsLate() throws Exception {
        long id = create();
        long cursor = board.events().latestId();
        Turnstile turnstile = closing(new Turnstile(this, "receipts"));
        Future<Comment> late = turnstile.hold(() -> tasks.comment(id, "has its event's id, and has not committed"));
        create();
        assertEquals(List.of(), kindsAfter(cursor));
        assertEquals(cursor, board.events().latestId());
        turnstile.open();
        get(late);
        assertEquals(List.of("commented", "created"), kindsAfter(cursor));
    }

    @Test
    void theHorizonHoldsWhereEventIdsOutgrowALocksKey() throws Exception {
        query("SELECT setval('event_ids', (1::bigint << 32) - 2)");
        aCursorWaitsForAnEventThatCommitsLate();
    }

    @Test
    void aDeadlockIsRetried() throws Exception {
        create();
        create();
        query("ALTER ROLE " + PostgresCluster.USER + " SET deadlock_timeout = '100ms'");
        Store store = store();
        query("ALTER ROLE " + PostgresCluster.USER + " RESET deadlock_timeout");
        assertEquals(
                3,
                crossing(
                        store,
                        (tx, id) -> Sql.of(tx).update("UPDATE tasks SET priority = priority + 1 WHERE id = ?", id)));
        assertEquals(List.of("2", "2"), query("SELECT priority FROM tasks"));
    }

    @Test
    void namedLocksTakenInOppositeOrdersDoNotDeadlock() throws Exception {
        int logged = cluster.serverLog().length();
        assertEquals(3, crossing(store(), (tx, id) -> {
            tx.dialect().lock("resource " + id);
            Sql.of(tx).number("SELECT 1");
        }));
        assertFalse(cluster.serverLog().substring(logged).contains("deadlock"));
    }

    /** Two writes take 1 and 2 in opposite orders. Returns how often their bodies ran. */
    private int crossing(Store store, BiConsumer<Transaction, Integer> take) throws Exception {
        CompletableFuture<?>[] holding = {new CompletableFuture<>(), new CompletableFuture<>()};
        AtomicInteger runs = new AtomicInteger();
        List<Future<Boolean>> writes = Stream.of(1, 2)
                .map(first -> inBackground(() -> store.write(tx -> {
                    runs.incrementAndGet();
                    take.accept(tx, first);
                    holding[first - 1].complete(null);
                    CompletableFuture.allOf(holding).join();
                    take.accept(tx, 3 - first);
                    return true;
                })))
                .toList();
        assertTrue(get(writes.get(0)) && get(writes.get(1)));
        return runs.get();
    }

    private List<String> overlap(boolean inOrder, Callable<?> one, Callable<?> other) throws Exception {
        return inOrder ? overlap(one, other) : overlap(other, one);
    }

    /** How each ended: "ok", "none", its own text or its error's code. */
    private List<String> overlap(Callable<?> first, Callable<?> second) throws Exception {
        try (Turnstile turnstile = new Turnstile(this, "events")) {
            Future<String> held = turnstile.hold(() -> endOf(first));
            Future<String> rival = inBackground(() -> endOf(second));
            eventually(() -> rival.isDone() || turnstile.waiting() == 2);
            turnstile.open();
            return List.of(get(held), get(rival));
        }
    }

    private static String endOf(Callable<?> write) throws Exception {
        try {
            Object result = write.call();
            return result instanceof String text ? text : Optional.empty().equals(result) ? "none" : "ok";
        } catch (KanbanException refused) {
            return refused.code();
        }
    }

    private List<String> kindsAfter(long cursor) {
        return board.events().since(cursor).map(Event::kind).toList();
    }

    private long create() {
        return tasks.create(task("t")).id();
    }

    private Claim claimed(long id) {
        return claims.claimTask(id, ClaimRequest.any());
    }

    private Optional<Claim> claimAny() {
        return claims.claim(ClaimRequest.any());
    }

    private Task complete(Claim claim) {
        return claims.complete(claim.ref(), "result");
    }
}
