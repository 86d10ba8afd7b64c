package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.zaxxer.hikari.HikariDataSource;
import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.KanbanException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The board neither commits nor rolls back a transaction of its caller's. */
class CallersTransactionTest extends PostgresTestBase {
    private static final ThreadLocal<Connection> BOUND = new ThreadLocal<>();

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void theCallerAloneEndsItsTransaction(boolean poolAutoCommits, boolean commits) throws Exception {
        HikariDataSource pool = pool(poolAutoCommits, 3);
        Board board = open(transactionAware(pool, BOUND::get));
        try (Connection transaction = pool.getConnection()) {
            transaction.setAutoCommit(false);
            BOUND.set(transaction);
            board.tasks().create(task("before any statement"));
            order(transaction);
            board.tasks().create(task("after a statement"));
            board.stats();
            assertThrows(KanbanException.class, () -> board.tasks().approve(99));
            order(transaction);
            assertEquals(List.of("0"), query("SELECT count(*) FROM orders"));
            if (commits) {
                transaction.commit();
            } else {
                transaction.rollback();
            }
            BOUND.remove();
        }
        assertEquals(List.of(commits ? "2" : "0"), query("SELECT count(*) FROM orders"));
        assertEquals(List.of("2"), query("SELECT count(*) FROM tasks"));
    }

    @Test
    void aConnectionThatAllThreadsShareIsRefusedDuringATransaction() throws Exception {
        HikariDataSource pool = pool(true, 2);
        AtomicReference<Connection> shared = new AtomicReference<>();
        Board board = open(transactionAware(pool, shared::get));
        try (Connection transaction = pool.getConnection()) {
            transaction.setAutoCommit(false);
            order(transaction);
            shared.set(transaction);
            KanbanException refusal =
                    assertThrows(KanbanException.class, () -> board.tasks().create(task("t")));
            shared.set(null);
            assertEquals("in_transaction", refusal.code());
            assertEquals(List.of("0"), query("SELECT count(*) FROM orders"));
            transaction.commit();
        }
        assertEquals(List.of("1"), query("SELECT count(*) FROM orders"));
    }

    @Test
    void aPoolThatLeavesItsOwnSetUpUncommittedGoesOnWorking() {
        HikariDataSource pool = pool(false, 1);
        pool.setConnectionInitSql("SELECT 1");
        open(pool).tasks().create(task("t"));
        assertEquals(List.of("1"), query("SELECT count(*) FROM tasks"));
    }

    private Board open(DataSource source) {
        Board board =
                closing(Kanban.at(source, schema).environment(environment()).openOrCreate());
        query("CREATE TABLE orders (id int)");
        return board;
    }

    private HikariDataSource pool(boolean autoCommit, int size) {
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(cluster.jdbcUrl());
        pool.setMaximumPoolSize(size);
        pool.setAutoCommit(autoCommit);
        return pool;
    }

    private void order(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO " + schema + ".orders VALUES (1)");
        }
    }

    /** As Spring's does, it gives a handle on the current transaction's connection, which closing leaves open. */
    private static DataSource transactionAware(DataSource pool, Supplier<Connection> current) {
        return proxy(DataSource.class, (source, method, arguments) -> {
            Connection transaction = current.get();
            if (transaction == null || !method.getName().equals("getConnection")) {
                return forward(pool, method, arguments);
            }
            AtomicBoolean closed = new AtomicBoolean();
            return proxy(Connection.class, (handle, call, values) -> switch (call.getName()) {
                case "close" -> closed.getAndSet(true);
                case "isClosed" -> closed.get();
                default -> forward(transaction, call, values);
            });
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
