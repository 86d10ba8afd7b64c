package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.ConflictException;
import io.kanban.CreatedTask;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.TransactionalTasks;
import io.kanban.contract.StoredBoard;
import io.kanban.internal.spi.BoardInternals;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tasks that wait in {@code arriving_tasks}, and the keys that they share with those on the board. */
class ArrivingTasksTest extends PostgresTestBase {
    private static final String LONG_KEY = "é".repeat(500);

    private Board board;
    private Connection caller;

    @BeforeEach
    void open() throws SQLException {
        board = board();
        board.lanes().list(); // A create takes the short way only once the lanes are known.
        caller = transaction();
    }

    @Test
    void aTaskArrivesAsADirectCreateWouldStoreIt() throws Exception {
        String odd = "\"quoted\" \\ 😀\t{}\n";
        NewTask.Builder full = NewTask.titled("a \"title\"")
                .body(odd)
                .payload("")
                .lane("mail")
                .type("send")
                .priority(-3)
                .label("red")
                .batch("night")
                .command(List.of("echo", odd, ""))
                .cwd(Path.of("/tmp"))
                .notBefore(Instant.parse("2100-01-01T00:00:00Z"))
                .maxAttempts(7)
                .backoff(Duration.ZERO)
                .timeout(Duration.ofHours(1))
                .env("NAME", odd)
                .resource("smtp")
                .review(true)
                .workspace("worktree")
                .setup("make")
                .copy(List.of(".env"))
                .commit(true);
        for (NewTask task :
                List.of(task("plain"), full.build(), full.triage(true).build())) {
            CreatedTask arriving = board.actingAs("shop").tasks().within(caller).create(task);
            caller.commit();
            assertEquals(1, waiting());

            Task direct = board.tasks().create(task);

            assertEquals(storedRow(direct.id()), storedRow(arriving.id()));
            assertEquals(direct.status(), arriving.status());
            assertEquals(arriving.createdAt(), board.tasks().get(arriving.id()).createdAt());
            assertEquals(
                    List.of("created shop"),
                    query("SELECT kind || ' ' || actor FROM events WHERE task_id = " + arriving.id()));
        }
        assertEquals(List.of(), faults(board));
    }

    @Test
    void callersCanNameATaskBeforeTheBoardHasTakenItIn() throws Exception {
        long committed = within(caller).create(keyed("committed")).id();
        caller.commit();
        Connection other = transaction();
        long own = within(other).create(keyed("own")).id();

        long child = within(other)
                .create(NewTask.titled("child")
                        .after("committed")
                        .after(own)
                        .workspace("worktree:task:" + committed)
                        .build())
                .id();
        within(other).signal(own, "by-id", null);
        within(other).signal("committed", "by-key", null);
        CreatedTask again = within(other).create(keyed("committed"));
        CreatedTask changed =
                within(other).create(NewTask.titled("changed").key("own").build());
        other.commit();

        assertEquals(2, waiting());
        assertEquals(List.of(committed, false, false), List.of(again.id(), again.created(), again.differs()));
        assertEquals(List.of(own, false, true), List.of(changed.id(), changed.created(), changed.differs()));
        assertEquals(List.of(committed, own), board.tasks().get(child).after());
        assertEquals(TaskStatus.TODO, board.tasks().get(child).status());
        assertEquals(
                List.of(committed + " by-key", own + " by-id"),
                query("SELECT task_id || ' ' || name FROM flow_signals ORDER BY task_id"));
        assertEquals(List.of(), faults(board));
    }

    @Test
    void aParentOrTheTaskOfASignalMayBeOnALaterPage() throws Exception {
        long last = 0;
        for (int i = 0; i < 1_002; i++) {
            last = within(caller).create(task("parent")).id();
        }
        long child = within(caller)
                .create(NewTask.titled("child").after(last).build())
                .id();
        within(caller).signal(last - 1, "go", null);
        caller.commit();
        assertEquals(1_002, waiting());

        assertEquals(List.of(last), board.tasks().get(child).after());
        assertEquals(List.of("go"), query("SELECT name FROM flow_signals"));
        assertEquals(1_002, board.stats().counts().get(TaskStatus.READY));
    }

    @Test
    void aBatchDoesNotSettleBetweenACompletionAndTheSuccessorThatWasCommittedWithIt() throws Exception {
        board.hooks().set("batches", hook -> hook.on("batch-done").toLane("alerts"));
        board.tasks().create(NewTask.titled("first").batch("night").build());
        Claim first = board.claims().claim(ClaimRequest.any()).orElseThrow();
        for (int i = 0; i < 1_000; i++) {
            within(caller).create(task("on an earlier page"));
        }
        within(caller).create(NewTask.titled("successor").batch("night").build());
        board.claims().completeWithin(caller, first.ref(), null);
        caller.commit();
        assertEquals(1_001, waiting());

        BoardInternals.of(board).ticker().tick();

        assertEquals(TaskStatus.DONE, board.tasks().get(first.task().id()).status());
        assertEquals(0, board.hooks().deliveries("batches").count());
    }

    @Test
    void aSnapshotFromBeforeTheUpgradeFindsTheKeysThatItCanSee() throws Exception {
        Board old = closing(StoredBoard.empty(1, "postgres", temporary).opener().open());
        long id = old.tasks().create(keyed("old")).id();
        caller.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        try (Statement snapshot = caller.createStatement()) {
            snapshot.execute("SELECT 1");
        }

        TransactionalTasks tasks = old.tasks().within(caller);
        long child = tasks.create(NewTask.titled("child").after("old").build()).id();
        assertEquals(id, tasks.create(keyed("old")).id());
        caller.commit();

        assertEquals(List.of(id), old.tasks().get(child).after());
    }

    @Test
    void anEditCannotTakeTheKeyOfAnArrivingTask() throws Exception {
        long edited = board.tasks().create(keyed("old")).id();
        within(caller).create(keyed("wanted"));
        Future<ConflictException> edit = inBackground(() ->
                assertThrows(ConflictException.class, () -> board.tasks().edit(edited, task -> task.key("wanted"))));
        eventually(
                () -> query("SELECT count(*) FROM pg_locks WHERE NOT granted").equals(List.of("1")));
        caller.commit();

        assertEquals("key_taken", get(edit).code());
        assertEquals(List.of(), faults(board));
    }

    @Test
    void aKeyIsFreeOnceItsTaskHasAnotherOrIsRemoved() throws Exception {
        for (String key : List.of("short", LONG_KEY + "long")) {
            long edited = board.tasks().create(keyed(key + 1)).id();
            long removed = board.tasks().create(keyed(key + 2)).id();
            board.tasks().edit(edited, task -> task.key(key + 3));
            board.tasks().cancel(List.of(removed));
            board.maintenance().gc(Duration.ZERO);

            assertTrue(within(caller).create(keyed(key + 1)).created());
            assertTrue(within(caller).create(keyed(key + 2)).created());
            assertEquals(edited, within(caller).create(keyed(key + 3)).id());
            caller.commit();
        }
        assertEquals(List.of(), faults(board));
    }

    @Test
    void aCopyAndAnUpgradeReserveTheKeysThatTheyBring() throws Exception {
        List<NewTask> tasks = List.of(keyed("short"), keyed(LONG_KEY), keyed(LONG_KEY + "a"), keyed(LONG_KEY + "b"));
        Board old = closing(StoredBoard.empty(1, "postgres", temporary).opener().open());
        old.tasks().createAll(tasks);
        Kanban.copy(old, board);

        for (Board each : List.of(board, old)) {
            each.lanes().list();
            tasks.forEach(
                    task -> assertFalse(each.tasks().within(caller).create(task).created()));
            caller.commit();
            assertEquals(List.of(), faults(each));
        }
    }

    /** That is how the create of an earlier build, which checks only the stamp, learns of a later format. */
    @Test
    void anUpgradeChangesTheLanesStamp() throws Exception {
        StoredBoard stored = StoredBoard.empty(1, "postgres", temporary);
        String stamp = "SELECT lanes_stamp FROM " + stored.schema() + ".board";
        List<String> before = cluster.query(stamp);

        closing(stored.opener().open()).maintenance().upgrade();

        assertNotEquals(before, cluster.query(stamp));
    }

    @Test
    void theDoctorFindsKeysThatWereChangedByHand() {
        long id = board.tasks().create(keyed("kept")).id();
        query("UPDATE task_keys SET short_key = 'stale'");

        assertEquals(
                Set.of(
                        "task_keys lacks the key of task " + id,
                        "task_keys reserves a key for task " + id + ", which does not have it"),
                Set.copyOf(faults(board)));
    }

    private int waiting() {
        return Integer.parseInt(query("SELECT count(*) FROM arriving_tasks").get(0));
    }

    private List<String> storedRow(long id) {
        return query(
                "SELECT to_jsonb(tasks) - '{id,created_at,updated_at,ready_at}'::text[] FROM tasks WHERE id = " + id);
    }

    private TransactionalTasks within(Connection connection) {
        return board.tasks().within(connection);
    }

    private static NewTask keyed(String key) {
        return NewTask.titled("keyed").key(key).build();
    }
}
