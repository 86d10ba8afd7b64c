package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimLostException;
import io.kanban.ClaimRequest;
import io.kanban.ConflictException;
import io.kanban.CreatedTask;
import io.kanban.Event;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.NotFoundException;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.TransactionalTasks;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** Tasks, signals and completions in a transaction that belongs to the caller. */
class WithinTest extends PostgresTestBase {
    private static final int READ_COMMITTED = Connection.TRANSACTION_READ_COMMITTED;
    private static final int REPEATABLE_READ = Connection.TRANSACTION_REPEATABLE_READ;
    private static final int SERIALIZABLE = Connection.TRANSACTION_SERIALIZABLE;
    private static final ClaimRequest ANY = ClaimRequest.builder().build();

    private Board board;

    @BeforeEach
    void open() {
        board = board();
        cluster.query("CREATE SCHEMA app_%s; CREATE TABLE app_%s.orders (name text)".formatted(schema, schema));
    }

    @Test
    void typedTasksTakeTheirPlacesAtAnOrderedResourceWhenTheyCommit() throws Exception {
        board.lanes().setResource("customer:", customer -> customer.prefix(true).ordered(true));
        NewTask.Builder mail = NewTask.titled("mail").type("mail").resource("customer:7");
        ClaimRequest request = ClaimRequest.builder().type("mail").build();
        Connection connection = transaction(READ_COMMITTED);
        long first = board.tasks().within(connection).create(mail.build()).id();
        long urgent = board.tasks()
                .within(connection)
                .create(mail.priority(1).build())
                .id();
        connection.commit();

        Claim claim = board.claims().claim(request).orElseThrow();
        assertEquals(first, claim.task().id());
        assertEquals(Optional.empty(), board.claims().claim(request));
        board.claims().complete(claim.ref(), null);
        assertEquals(urgent, board.claims().claim(request).orElseThrow().task().id());
    }

    /** Cached plans and lanes make a board's first call differ from its later ones, so a test that matters does two. */
    @ParameterizedTest
    @ValueSource(ints = {READ_COMMITTED, REPEATABLE_READ, SERIALIZABLE})
    void tasksAppearAtTheCommitAndNeverAfterARollback(int isolation) throws Exception {
        Connection connection = transaction(isolation);
        for (String key : List.of("first", "second")) {
            board.tasks().within(connection).create(keyed("lost"));
            board.tasks().within(connection).create(task("lost too"));
            connection.rollback();

            order(connection, key);
            CreatedTask mail = board.tasks().within(connection).create(keyed(key));
            CreatedTask plain = board.tasks().within(connection).create(task("plain"));
            order(connection, key);
            assertTrue(mail.created());
            assertEquals(TaskStatus.READY, mail.status());
            assertEquals(Optional.empty(), board.tasks().find(key));
            connection.commit();

            assertEquals(mail.version(), board.tasks().get(mail.id()).version());
            assertEquals(
                    mail.id(), board.claims().claim(ANY).orElseThrow().task().id());
            assertEquals(
                    plain.id(), board.claims().claim(ANY).orElseThrow().task().id());
        }
        assertEquals(4, board.tasks().list(TaskQuery.builder().build()).count());
        assertEquals(List.of("4"), orders());
    }

    @ParameterizedTest
    @ValueSource(ints = {READ_COMMITTED, REPEATABLE_READ, SERIALIZABLE})
    void aDuplicateKeyLeavesTheTransactionUsable(int isolation) throws Exception {
        long old = board.tasks().create(keyed("old")).id();
        Connection connection = transaction(isolation);
        TransactionalTasks tasks = board.tasks().within(connection);
        order(connection, "before");
        long late = board.tasks().create(keyed("late")).id();

        assertEquals(old, tasks.create(keyed("old")).id());
        assertTrue(tasks.create(NewTask.titled("other").key("old").build()).differs());
        CreatedTask unseen = tasks.create(keyed("late"));
        assertFalse(unseen.created());
        if (isolation == READ_COMMITTED) {
            assertEquals(late, unseen.id());
        } else {
            assertEquals(
                    "not_readable_yet",
                    assertThrows(ConflictException.class, unseen::id).code());
        }
        List<CreatedTask> several = tasks.createAll(List.of(keyed("a"), keyed("late"), keyed("a"), keyed("b")));
        assertEquals(
                List.of(true, false, false, true),
                several.stream().map(CreatedTask::created).toList());
        assertEquals(several.get(0).id(), tasks.create(keyed("a")).id());
        order(connection, "after");
        connection.commit();

        assertEquals(List.of("2"), orders());
        assertEquals(4, board.tasks().count(TaskQuery.builder().build()).get(TaskStatus.READY));
    }

    @Test
    void serializableCallersWithDifferentKeysDoNotConflict() throws Exception {
        Connection one = transaction(SERIALIZABLE);
        Connection other = transaction(SERIALIZABLE);
        for (int i = 0; i < 5; i++) {
            board.tasks().within(one).create(keyed("one" + i));
            board.tasks().within(other).create(keyed("other" + i));
        }
        one.commit();
        other.commit();

        assertEquals(10, board.tasks().count(TaskQuery.builder().build()).get(TaskStatus.READY));
    }

    @Test
    void theSecondOfTwoOpenTransactionsWithOneKeyGetsTheFirstsTask() throws Exception {
        Connection one = transaction(READ_COMMITTED);
        Connection other = transaction(READ_COMMITTED);
        long id = board.tasks().within(one).create(keyed("once")).id();
        Future<CreatedTask> second =
                inBackground(() -> board.tasks().within(other).create(keyed("once")));
        Future<CreatedTask> plain = inBackground(() -> board.tasks().create(keyed("once")));
        eventually(
                () -> query("SELECT count(*) FROM pg_locks WHERE NOT granted").equals(List.of("2")));
        one.commit();

        assertEquals(List.of(id, id), List.of(get(second).id(), get(plain).id()));
        assertEquals(TaskStatus.READY, get(second).status());
        assertEquals(TaskStatus.READY, get(plain).status());
        other.commit();
    }

    @Test
    void anOpenTransactionHoldsUpNothingAndItsEventsAreNotSkipped() throws Exception {
        long parent = board.tasks().create(keyed("parent")).id();
        Connection connection = transaction(REPEATABLE_READ);
        TransactionalTasks tasks = board.tasks().within(connection);
        long child =
                tasks.create(NewTask.titled("child").after("parent").build()).id();
        tasks.signal("parent", "go", null);

        Board impatient =
                closing(at(cluster.url(schema), "KANBAN_BUSY_TIMEOUT", "0s").open());
        Claim claim = impatient.claims().claim(ANY).orElseThrow();
        impatient.claims().complete(claim.ref(), "ok");
        long later = impatient.tasks().create(keyed("later")).id();
        List<Event> seen = impatient.events().since(0).toList();
        assertEquals(later, seen.get(seen.size() - 1).taskId().orElseThrow());
        connection.commit();

        List<Event> rest =
                impatient.events().since(seen.get(seen.size() - 1).id()).toList();
        assertEquals(
                "created " + child,
                rest.get(0).kind() + " " + rest.get(0).taskId().orElseThrow());
        assertEquals(TaskStatus.READY, board.tasks().get(child).status());
        assertEquals(List.of(parent), board.tasks().get(child).after());
    }

    @Test
    void aRefusedCallChangesNothingAndKeepsTheCallersWork() throws Exception {
        Connection connection = transaction(READ_COMMITTED);
        TransactionalTasks tasks = board.tasks().within(connection);
        order(connection, "kept");

        assertThrows(
                NotFoundException.class,
                () -> tasks.createAll(List.of(
                        keyed("fine"), NewTask.titled("x").after("absent").build())));
        assertThrows(
                NotFoundException.class,
                () -> tasks.create(NewTask.titled("x").after(999).build()));
        KanbanException cycle = assertThrows(
                KanbanException.class,
                () -> tasks.createAll(List.of(
                        NewTask.titled("a").key("a").after("b").build(),
                        NewTask.titled("b").key("b").after("a").build())));
        assertEquals("cycle", cycle.code());
        assertThrows(NotFoundException.class, () -> tasks.signal("absent", "go", null));
        order(connection, "kept too");
        connection.commit();

        assertEquals(List.of("2"), orders());
        assertEquals(List.of("0"), query("SELECT count(*) FROM tasks"));
    }

    @Test
    void parentsMayBeNamedInAnyOrder() throws Exception {
        Connection connection = transaction(READ_COMMITTED);
        List<CreatedTask> made = board.tasks()
                .within(connection)
                .createAll(List.of(NewTask.titled("child").after("parent").build(), keyed("parent")));
        assertEquals(TaskStatus.TODO, made.get(0).status());
        connection.commit();

        assertEquals(made.get(0).version(), board.tasks().get(made.get(0).id()).version());
        Claim parent = board.claims().claim(ANY).orElseThrow();
        assertEquals(Optional.empty(), board.claims().claim(ANY));
        board.claims().complete(parent.ref(), null);
        assertEquals("child", board.claims().claim(ANY).orElseThrow().task().title());
    }

    @Test
    void aParentThatWasRemovedMeanwhileBlocksItsChild() throws Exception {
        long parent = board.tasks().create(keyed("parent")).id();
        board.tasks().cancel(List.of(parent));
        Connection connection = transaction(READ_COMMITTED);
        TransactionalTasks tasks = board.tasks().within(connection);
        long child = tasks.create(NewTask.titled("child").after(parent).build()).id();
        tasks.signal(parent, "late", null);
        long plain = tasks.create(task("plain")).id();
        board.maintenance().gc(Duration.ZERO);
        connection.commit();

        assertEquals(TaskStatus.BLOCKED, board.tasks().get(child).status());
        assertTrue(board.tasks().get(child).lastError().orElseThrow().contains("was removed"));
        assertEquals(TaskStatus.READY, board.tasks().get(plain).status());
    }

    @Test
    void theCommitNotifiesTheBoardsListeners() throws Exception {
        Connection listener = closing(cluster.connect());
        String channel = "kanban_" + query("SELECT board_id FROM board").get(0);
        run(listener, "LISTEN " + channel);
        Connection connection = transaction(READ_COMMITTED);
        for (int call = 0; call < 2; call++) {
            board.tasks().within(connection).create(task("wake"));
            connection.commit();
            assertNotEquals(0, listener.unwrap(PGConnection.class).getNotifications((int) LONG.toMillis()).length);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {READ_COMMITTED, REPEATABLE_READ, SERIALIZABLE})
    void aHandlersWritesAndItsResultCommitTogether(int isolation) throws Exception {
        long id = board.tasks()
                .create(NewTask.titled("charge").backoff(Duration.ZERO).build())
                .id();
        long child = board.tasks()
                .create(NewTask.titled("child").lane("other").after(id).build())
                .id();
        Connection connection = transaction(isolation);
        AtomicInteger runs = new AtomicInteger();

        Worker.on(board)
                .lane("default")
                .handle(job -> {
                    order(connection, "charged");
                    job.completeWithin(connection, "receipt " + runs.incrementAndGet());
                    if (runs.get() == 1) {
                        connection.rollback();
                        return Outcome.failed("rolled back");
                    }
                    connection.commit();
                    throw new IllegalStateException("after the commit");
                })
                .runReady();

        assertEquals(List.of("1"), orders());
        assertEquals("receipt 2", board.tasks().get(id).result().orElseThrow());
        assertEquals(TaskStatus.READY, board.tasks().get(child).status());
    }

    @Test
    void successorsThatComeTooLateForTheHandlersTransactionAreRefusedAloud() throws Exception {
        long id = board.tasks().create(task("charge")).id();
        Connection connection = transaction(READ_COMMITTED);

        Worker.on(board)
                .handle(job -> {
                    Outcome done = job.completeWithin(connection, "receipt");
                    connection.commit();
                    return done.withSuccessors(List.of(task("mail")));
                })
                .runReady();

        assertEquals("receipt", board.tasks().get(id).result().orElseThrow());
        String log =
                board.tasks().log(board.tasks().runs(id).get(0)).storedTail().orElse("");
        assertTrue(log.contains("its successors were not created"), log);
    }

    @Test
    void aLostClaimCannotComplete() throws Exception {
        long id = board.tasks().create(task("charge")).id();
        Claim claim = board.claims().claim(ANY).orElseThrow();
        board.tasks().cancel(List.of(id));
        Connection connection = transaction(READ_COMMITTED);

        assertThrows(ClaimLostException.class, () -> board.claims().completeWithin(connection, claim.ref(), null));
    }

    @Test
    void aCancelThatWaitedForTheHandlersTransactionFindsTheTaskDone() throws Exception {
        long id = board.tasks().create(task("charge")).id();
        Claim claim = board.claims().claim(ANY).orElseThrow();
        Connection connection = transaction(READ_COMMITTED);
        board.claims().completeWithin(connection, claim.ref(), "receipt");
        Future<?> cancel = inBackground(
                () -> assertThrows(ConflictException.class, () -> board.tasks().cancel(List.of(id))));
        eventually(
                () -> query("SELECT count(*) FROM pg_locks WHERE NOT granted").equals(List.of("1")));
        connection.commit();

        get(cancel);
        assertEquals("receipt", board.tasks().get(id).result().orElseThrow());
    }

    @Test
    void aSignalForATaskThatAnOpenTransactionHoldsDelaysNobody() throws Exception {
        long id = board.tasks().create(task("held")).id();
        Connection handler = transaction(READ_COMMITTED);
        board.claims()
                .completeWithin(handler, board.claims().claim(ANY).orElseThrow().ref(), null);
        Connection sender = transaction(READ_COMMITTED);
        board.tasks().within(sender).signal(id, "go", "now");
        board.tasks().within(sender).create(task("other"));
        sender.commit();

        assertEquals("other", board.claims().claim(ANY).orElseThrow().task().title());
        assertEquals(List.of("0"), query("SELECT count(*) FROM flow_signals"));
        handler.rollback();
        board.stats();
        assertEquals(List.of("now"), query("SELECT payload FROM flow_signals"));
    }

    @Test
    void manyCallersAndAWorkerLoseAndDoubleNothing() throws Exception {
        AtomicInteger handled = new AtomicInteger();
        Worker worker = closing(Worker.on(board()).concurrency(4).start(job -> {
            handled.incrementAndGet();
            return Outcome.done();
        }));
        List<Future<?>> callers = new ArrayList<>();
        for (int caller = 0; caller < 6; caller++) {
            Connection connection = transaction(caller % 2 == 0 ? READ_COMMITTED : REPEATABLE_READ);
            callers.add(inBackground(() -> {
                for (int i = 0; i < 40; i++) {
                    board.tasks().within(connection).create(keyed("shared" + i));
                    board.tasks().within(connection).create(task("own"));
                    connection.commit();
                    board.tasks().within(connection).create(task("rolled back"));
                    connection.rollback();
                }
                return null;
            }));
        }
        while (!callers.stream().allMatch(Future::isDone)) {
            assertSound(board);
        }
        for (Future<?> caller : callers) {
            get(caller);
        }
        worker.awaitIdle();

        assertEquals(40 + 6 * 40, handled.get());
        assertEquals(List.of("280"), query("SELECT count(*) FROM events WHERE kind = 'created'"));
    }

    @Test
    void whatCannotBeJoinedIsNamed() throws Exception {
        Connection automatic = closing(cluster.connect());
        assertTrue(assertThrows(
                        InvalidInputException.class,
                        () -> board.tasks().within(automatic).create(task("x")))
                .getMessage()
                .contains("auto-commit"));

        Board file = closing(Kanban.openOrCreate(temporary.resolve("file")));
        assertTrue(assertThrows(InvalidInputException.class, () -> file.tasks().within(automatic))
                .hint()
                .orElseThrow()
                .contains("Outbox"));

        cluster.query("CREATE DATABASE " + schema);
        Connection elsewhere =
                closing(DriverManager.getConnection(cluster.jdbcUrl().replace("/postgres?", "/" + schema + "?")));
        elsewhere.setAutoCommit(false);
        assertEquals(
                "other_database",
                assertThrows(
                                KanbanException.class,
                                () -> board.tasks().within(elsewhere).create(task("x")))
                        .code());
    }

    @Test
    void thePrintedDdlMakesABoard() {
        String name = "Odd \"name\" " + schema;
        cluster.query("BEGIN; " + Kanban.ddl(name) + " COMMIT");
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(cluster.jdbcUrl());
        Board made = closing(Kanban.at(source, name).environment(environment()).open());

        made.tasks().create(task("works"));
        assertSound(made);
    }

    @AfterEach
    void theBoardIsSound() {
        assertSound(board);
    }

    private static void assertSound(Board checked) {
        assertEquals(List.of(), faults(checked));
    }

    /** A connection of the application's, whose search path must survive. */
    private Connection transaction(int isolation) throws SQLException {
        Connection connection = closing(cluster.connect());
        run(connection, "SET search_path = app_" + schema);
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(isolation);
        return connection;
    }

    private static void order(Connection connection, String name) throws SQLException {
        run(connection, "INSERT INTO orders VALUES ('" + name + "')");
    }

    private List<String> orders() {
        return cluster.query("SELECT count(*) FROM app_" + schema + ".orders");
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static NewTask keyed(String key) {
        return NewTask.titled(key).key(key).build();
    }
}
