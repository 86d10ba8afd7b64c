package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.claims.ClaimForecast;
import io.kanban.internal.engine.claims.Claimant;
import io.kanban.internal.engine.claims.TaskClaimer;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/**
 * What cannot start costs a claim nothing. Each test counts the database's work for a claim and a forecast, makes the
 * backlog ten times as large, and counts again.
 */
abstract class ClaimCostContract extends BoardContract {
    private static final ClaimRequest LONG_LEASE =
            ClaimRequest.builder().lease(Duration.ofDays(1)).build();

    @Test
    void tasksBehindFullResources() {
        assertCostStays((from, to) -> {
            add(from / 10, to / 10, number -> urgent().resource("user:" + number));
            assertEquals((to - from) / 10, claims.claimMany(LONG_LEASE, to).size());
            add(from, to, number -> urgent().resource("user:" + number / 10));
        });
    }

    @Test
    void tasksBehindTheSpentRatesOfALaneAndOfAResource() {
        board.lanes().set("slow", lane -> lane.rate(Rate.parse("1/d")));
        board.lanes().setResource("api", api -> api.rate(Rate.parse("1/d")));
        finish(create(urgent().lane("slow").resource("api")));

        assertCostStays((from, to) ->
                add(from, to, number -> number % 2 == 0 ? urgent().lane("slow") : urgent().resource("api")));
    }

    @Test
    void tasksBehindOneThatBacksOff() {
        board.lanes().setResource("user", user -> user.ordered(true));
        claims.fail(claim(create(urgent().resource("user").backoff(HOUR))).ref(), "later");

        assertCostStays((from, to) -> add(from, to, number -> urgent().resource("user")));
    }

    @Test
    void manyLanesWithReadyTasksBesideAPausedOneThatOutranksThem() {
        board.lanes().pause("paused");

        assertCostStays((from, to) -> {
            add(from, to, number -> urgent().lane("paused"));
            add(from, to, number -> NewTask.titled("later").priority(-1).lane("lane" + number));
        });
    }

    @Test
    void tasksOfOtherTypes() {
        assertCostStays((from, to) -> add(from, to, number -> urgent().type("type" + number % 5)));
    }

    @Test
    void oneClaimReachesATaskBehindMoreThanItHoldsInATransaction() {
        board.lanes().setResource("gpu", 0);
        add(0, 12_000, number -> urgent().resource("gpu"));
        long free = create("free");

        assertEquals(free, claim().task().id());
    }

    @Test
    void findingTheRunsToCompleteReadsNoOtherRunningOnes() {
        add(0, 1_500, number -> urgent());
        List<Long> some = claims.claimMany(LONG_LEASE, 1_500).stream()
                .limit(64)
                .map(claim -> claim.task().id())
                .toList();
        Engine engine = Boards.engineOf(board);

        long one = engine.write(write -> count(write, () -> write.runs.holdingOf(some.subList(0, 1))));
        long all = engine.write(write -> count(write, () -> write.runs.holdingOf(some)));

        assertTrue(one < 200 && all <= 2L * some.size() * one, one + " for one run, and " + all + " for 64");
    }

    private interface Growth {
        void grow(int from, int to);
    }

    private static NewTask.Builder urgent() {
        return NewTask.titled("backlog").priority(1);
    }

    private void add(int from, int to, IntFunction<NewTask.Builder> task) {
        tasks.createAll(IntStream.range(from, to)
                .mapToObj(number -> task.apply(number).build())
                .toList());
    }

    private void assertCostStays(Growth backlog) {
        backlog.grow(0, 150);
        long small = costOfAClaim();
        backlog.grow(150, 1_500);
        long large = costOfAClaim();

        assertTrue(small > 0 && large <= small * 1.2 + 20, "the work grew from " + small + " to " + large);
    }

    /** The first claim after tasks have arrived may move them out of the way, so the second is counted. */
    private long costOfAClaim() {
        long first = create("first");
        assertEquals(first, claim().task().id());
        claims.complete(ClaimRef.forced(first), null);
        claimOnce();
        return claimOnce();
    }

    private long claimOnce() {
        long id = create("counted");
        Engine engine = Boards.engineOf(board);
        ClaimFilter filter = ClaimFilter.of(LONG_LEASE);
        long work = engine.write(write -> count(write, () -> {
            TaskClaimer claimer = new TaskClaimer(write, Claimant.of(LONG_LEASE, "tester"));
            assertEquals(id, claimer.claimBest(filter, 1, 0).get(0).task().id);
            write.flush();
        }));
        claims.complete(ClaimRef.forced(id), null);
        return work
                + engine.read(read -> count(read, () -> {
                    ClaimForecast.ahead(read, filter);
                    assertFalse(
                            ClaimForecast.ahead(read, ClaimFilter.of(slots(1))).claimable());
                }));
    }

    /** PostgreSQL counts the rows that it fetches, and SQLite the steps of its virtual machine. */
    private static long count(ReadContext context, Runnable work) {
        Handle handle = context.transaction.handle();
        if (context.transaction.dialect().writersOverlap()) {
            long before = rowsFetched(handle);
            work.run();
            return rowsFetched(handle) - before;
        }
        AtomicLong steps = new AtomicLong();
        try {
            SQLiteConnection connection = handle.getConnection().unwrap(SQLiteConnection.class);
            ProgressHandler.setHandler(connection, 1, new ProgressHandler() {
                @Override
                protected int progress() {
                    steps.incrementAndGet();
                    return 0;
                }
            });
            work.run();
            ProgressHandler.clearHandler(connection);
        } catch (SQLException failed) {
            throw new AssertionError(failed);
        }
        return steps.get();
    }

    private static long rowsFetched(Handle handle) {
        return handle.createQuery("SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_xact_user_tables"
                        + " WHERE schemaname = current_schema()")
                .mapTo(long.class)
                .one();
    }
}
