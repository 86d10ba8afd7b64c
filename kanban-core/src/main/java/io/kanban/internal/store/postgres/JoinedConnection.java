package io.kanban.internal.store.postgres;

import io.kanban.BoardUnusableException;
import io.kanban.KanbanException;
import io.kanban.TryLaterException;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.ArrivingTask;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.JoinedTransaction;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.EventTable;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.fast.TaskTable;
import io.kanban.internal.store.postgres.statements.ArrivalInsert;
import io.kanban.internal.text.Checks;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes on a connection whose transaction belongs to the caller, and leaves its settings as they were. */
final class JoinedConnection implements JoinedTransaction {
    private static final String FIND_BOARD =
            "SELECT current_setting('search_path'), set_config('search_path', ?, true),"
                    + " EXISTS (SELECT FROM pg_tables WHERE schemaname = ? AND tablename = 'board_format')";

    private static final String SAVEPOINT = "SAVEPOINT kanban";
    private static final String RELEASE = "RELEASE SAVEPOINT kanban";

    private final Connection connection;
    private final Target target;
    private final StatementPipeline sql;

    /** What all callers of one board share. */
    record Target(ServerCalls server, TransactionHeader header, LongSupplier clock, ArrivalInsert insert) {}

    JoinedConnection(Connection connection, Target target) {
        this.connection = connection;
        this.target = target;
        sql = new StatementPipeline(connection, target.server().state()::handles, ServerFailure::new);
    }

    @Override
    public int knownFormat() {
        return target.header().lastFormat();
    }

    @Override
    public Transaction asLastSeen() {
        return transaction(target.header().lastLanesStamp());
    }

    @Override
    public OptionalLong tryInsert(ArrivingTask task, long lanesStamp) {
        long id = translating(() -> target.insert().run(sql, task, lanesStamp));
        return id == 0 ? OptionalLong.empty() : OptionalLong.of(id);
    }

    @Override
    public <T> T run(Function<Transaction, T> body) {
        return translating(() -> undoneOnFailure(() -> {
            String callersPath = findBoard();
            T result = transaction(target.header().checkJoined(sql)).run(body);
            sql.later("SELECT set_config('search_path', ?, true)", callersPath);
            return result;
        }));
    }

    /**
     * A plain insert, because above READ COMMITTED an ON CONFLICT clause reports a key that the snapshot cannot see as a
     * failure to serialise, and a real one of those must reach the caller.
     */
    @Override
    public List<TaskRow> insertUnlessTaken(Transaction transaction, List<TaskRow> tasks) {
        try {
            return undoneOnFailure(() -> {
                new TaskTable(transaction).insert(tasks);
                return List.of();
            });
        } catch (ServerFailure failed) {
            if (!failed.is("23505")) {
                throw failed;
            } else if (tasks.size() == 1) {
                return tasks;
            }
        }
        int half = tasks.size() / 2;
        List<TaskRow> taken = new ArrayList<>(insertUnlessTaken(transaction, tasks.subList(0, half)));
        taken.addAll(insertUnlessTaken(transaction, tasks.subList(half, tasks.size())));
        return taken;
    }

    @Override
    public void announce(List<Arrival> arrivals) {
        sql.insert(
                "INSERT INTO arrivals (task_id, kind, actor, name, text)",
                Sql.rows(arrivals, each -> Sql.row(each.taskId(), each.kind(), each.actor(), each.name(), each.text())),
                "");
        sql.later("SELECT " + target.insert().wake());
    }

    private Transaction transaction(long lanesStamp) {
        PostgresDialect dialect = new PostgresDialect(sql, target.header().settled(), new NamedLocks(), () -> 0);
        return new Transaction(sql, new EventTable(sql), dialect, target.clock(), lanesStamp, Store.FORMAT);
    }

    /** Points the search path at the board, and returns the caller's. */
    private String findBoard() {
        ServerCalls server = target.server();
        return sql.first(
                        FIND_BOARD,
                        row -> {
                            if (!row.getBoolean(3)) {
                                throw otherDatabase(server.location(), null);
                            }
                            return row.getString(1);
                        },
                        server.quotedSchema() + ", pg_temp",
                        server.schema())
                .orElseThrow();
    }

    private <T> T undoneOnFailure(Supplier<T> work) {
        sql.later(SAVEPOINT);
        sql.flush();
        try {
            T result = work.get();
            sql.later(RELEASE);
            sql.flush();
            return result;
        } catch (RuntimeException failed) {
            try {
                sql.discard();
                sql.later("ROLLBACK TO " + SAVEPOINT);
                sql.later(RELEASE);
                sql.flush();
            } catch (ServerFailure alsoFailed) {
                failed.addSuppressed(alsoFailed);
            }
            throw failed;
        }
    }

    private <T> T translating(Supplier<T> work) {
        try {
            if (connection.getAutoCommit()) {
                throw Checks.invalid("the connection is in auto-commit mode, so it has no transaction to join");
            }
            return target.server().state().pooled() ? Pooler.unprepared(connection, work) : work.get();
        } catch (SQLException closed) {
            throw error(new ServerFailure(closed));
        } catch (RuntimeException thrown) {
            ServerFailure failure = ServerFailure.in(thrown);
            throw failure == null ? thrown : error(failure);
        }
    }

    private KanbanException error(ServerFailure failure) {
        String location = target.server().location();
        if (failure.is("42P01", "3F000")) {
            return otherDatabase(location, failure.error());
        } else if (failure.lostRace() || failure.waitedForLock()) {
            return new TryLaterException(
                    "transaction_conflict",
                    "your transaction conflicts with another: " + failure.detail(),
                    "Roll it back, and run it again.",
                    failure.error());
        } else if (failure.is("25006")) {
            return new BoardUnusableException(
                    "read_only", "your transaction is read-only", "Add tasks in one that may write.", failure.error());
        }
        return PostgresErrors.of(failure, location, Duration.ZERO);
    }

    static BoardUnusableException otherDatabase(String location, @Nullable SQLException cause) {
        return new BoardUnusableException(
                "other_database",
                "the connection does not lead to the board at " + location,
                "Where your data is in another database, use an Outbox.",
                cause);
    }
}
