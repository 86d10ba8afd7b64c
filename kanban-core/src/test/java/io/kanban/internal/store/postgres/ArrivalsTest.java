package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.TaskStatus;
import io.kanban.TransactionalTasks;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How callers' transactions, open or just committed, meet limits, hooks, batches, subtasks and grants. */
class ArrivalsTest extends PostgresTestBase {
    /** It gives up at once on a lock, so a test fails if it has to wait. */
    private Board board;

    @BeforeEach
    void open() {
        board = closing(at(cluster.url(schema), "KANBAN_BUSY_TIMEOUT", "0s").openOrCreate());
    }

    @Test
    void anOpenTransactionDelaysNoHookAndItsBatchSettlesOnce() throws Exception {
        board.hooks().set("ends", hook -> hook.on("done").toLane("alerts"));
        board.hooks().set("batches", hook -> hook.on("batch-done").toLane("alerts"));
        Connection caller = transaction();
        within(caller).create(NewTask.titled("first").batch("night").build());
        board.tasks().create(task("other"));

        board.claims().complete(claim().ref(), null);
        assertEquals(1, deliveries("ends"));

        caller.commit();
        board.claims().completeWithin(caller, claim().ref(), null);
        within(caller).create(NewTask.titled("second").batch("night").build());
        caller.commit();
        assertEquals(0, deliveries("batches"));

        board.claims().completeWithin(caller, claim().ref(), null);
        caller.commit();
        assertEquals(List.of(3L, 1L), List.of(deliveries("ends"), deliveries("batches")));
    }

    @Test
    void aTaskJoinsAnOrderedResourcesQueueAtItsCommit() throws Exception {
        board.lanes().setResource("customer:", each -> each.prefix(true).ordered(true));
        NewTask job = NewTask.titled("job").resource("customer:ann").build();
        Connection slow = transaction();
        long early = within(slow).create(job).id();
        long running = board.tasks().create(job).id();
        long held = board.tasks().create(job).id();

        Claim first = claim();
        assertEquals(running, first.task().id());
        slow.commit();
        assertEquals(Optional.empty(), board.claims().claim(ClaimRequest.any()));

        for (long next : List.of(early, held)) {
            board.claims().completeWithin(slow, first.ref(), null);
            assertEquals(Optional.empty(), board.claims().claim(ClaimRequest.any()));
            slow.commit();
            first = claim();
            assertEquals(next, first.task().id());
        }
    }

    @Test
    void arrivingTasksKeepToARate() throws Exception {
        board.lanes().set("default", lane -> lane.rate(Rate.of(2, Duration.ofDays(1))));
        Connection caller = transaction();
        within(caller).createAll(List.of(task("a"), task("b"), task("c")));
        caller.commit();

        assertEquals(2, Worker.on(board).handle(job -> Outcome.done()).runReady());
    }

    @Test
    void aSubtaskWhoseSpawnerIsBeingCompletedHoldsUpNoOtherArrival() throws Exception {
        board.tasks().create(task("spawner"));
        Claim spawner = claim();
        long child = board.tasks()
                .create(NewTask.titled("child").after(spawner.task().id()).build())
                .id();
        board.claims().spawn(spawner.ref(), task("subtask"));
        Claim subtask = claim();
        Connection slow = transaction();
        board.claims().completeWithin(slow, spawner.ref(), null);
        Connection quick = transaction();
        within(quick).create(task("other"));
        board.claims().completeWithin(quick, subtask.ref(), null);
        quick.commit();

        assertEquals("other", claim().task().title());

        slow.commit();
        assertEquals(child, claim().task().id());
    }

    @Test
    void aBatchRunsWhileOneOfItsTasksIsStillToBeTakenIn() throws Exception {
        long parent = board.tasks().create(task("parent")).id();
        Connection handler = transaction();
        board.claims().completeWithin(handler, claim().ref(), null);
        Connection caller = transaction();
        long child = within(caller)
                .create(NewTask.titled("child").batch("night").after(parent).build())
                .id();
        caller.commit();

        assertEquals("running", board.tasks().batch("night").verdict());

        handler.commit();
        assertEquals(TaskStatus.READY, board.tasks().get(child).status());
    }

    @Test
    void historyNamesTheCallerAndNotWhoeverLookedNext() throws Exception {
        long id = board.tasks().create(task("job")).id();
        Claim claim = claim();
        Connection caller = transaction();
        board.actingAs("warehouse").tasks().within(caller).signal(id, "shipped", null);
        board.actingAs("handler").claims().completeWithin(caller, claim.ref(), null);
        caller.commit();
        board.stats();

        assertEquals(
                List.of("signalled warehouse", "completed handler"),
                query("SELECT kind || ' ' || actor FROM events WHERE kind IN ('signalled', 'completed') ORDER BY id"));
        assertEquals(List.of("warehouse"), query("SELECT sender FROM flow_signals"));
    }

    @Test
    void theManualsGrantsSufficeOnABoardThatWasMadeByItsDdl() throws Exception {
        String name = schema + "_made";
        String grants =
                Files.readAllLines(Path.of(System.getProperty("kanban.checkout", ".."), "docs/postgresql.md")).stream()
                        .filter(line -> line.startsWith("GRANT "))
                        .collect(Collectors.joining())
                        .replace("kanban", name)
                        .replace("TO app", "TO " + name);
        cluster.query("BEGIN; " + Kanban.ddl(name) + " COMMIT");
        cluster.query("CREATE ROLE " + name + " LOGIN PASSWORD '" + cluster.password() + "'; " + grants);
        Board made =
                closing(at(cluster.url(name).replace("//kanban", "//" + name)).open());
        Connection caller =
                closing(DriverManager.getConnection(cluster.jdbcUrl().replace("user=kanban", "user=" + name)));
        caller.setAutoCommit(false);

        made.lanes().setResource("customer:", each -> each.prefix(true).rate(Rate.parse("9/s")));
        made.hooks().set("ends", hook -> hook.on("batch-done").toLane("alerts"));
        long id = made.tasks()
                .within(caller)
                .create(NewTask.titled("job")
                        .batch("night")
                        .resource("customer:ann")
                        .build())
                .id();
        made.tasks().within(caller).signal(id, "go", null);
        caller.commit();
        made.tasks().comment(id, "by a plain user");
        int runs = Worker.on(made)
                .handle(job -> {
                    job.step("step", key -> "output");
                    Outcome done = job.completeWithin(caller, null);
                    caller.commit();
                    return done;
                })
                .runReady();

        assertEquals(2, runs);
        assertEquals(TaskStatus.DONE, made.tasks().get(id).status());
        assertTrue(made.events().since(0).findAny().isPresent());
        assertTrue(made.maintenance().doctor().findings().stream()
                .noneMatch(finding -> finding.level().equals("damaged")));
        assertEquals(2, made.maintenance().gc(Duration.ZERO).tasks());
    }

    private long deliveries(String hook) {
        BoardInternals.of(board).ticker().tick();
        return board.hooks().deliveries(hook).count();
    }

    private Claim claim() {
        return board.claims()
                .claim(ClaimRequest.builder().lane("default").build())
                .orElseThrow();
    }

    private TransactionalTasks within(Connection connection) {
        return board.tasks().within(connection);
    }
}
