package io.kanban.internal.store.postgres;

import io.kanban.BoardUnusableException;
import io.kanban.KanbanException;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.ArrivalGate;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.FlowStatements;
import io.kanban.internal.store.JoinedTransaction;
import io.kanban.internal.store.Migration;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.EventTable;
import io.kanban.internal.store.postgres.settings.Passwords;
import io.kanban.internal.store.postgres.settings.ServerUrl;
import io.kanban.internal.store.postgres.statements.ArrivalInsert;
import io.kanban.internal.store.postgres.statements.SchemaNames;
import io.kanban.internal.text.Checks;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** A board in a PostgreSQL schema. */
public final class PostgresStore implements Store {
    /** After this many, a call pauses and heeds its deadline, like one that waits for a lock. */
    private static final int MOST_STOPS_FOR_ARRIVALS = 3;

    private final OpenSettings settings;
    private final ServerCalls server;
    private final TransactionHeader header;
    private final LongSupplier clock;
    private final BoardLocation boardLocation;
    private final ServerWakeups wakeups;
    private final EventHorizon horizon;
    private final Receipts receipts = new Receipts();
    private final ArrivalGate arrivals = new ArrivalGate();
    private final JoinedConnection.Target joinable;
    private final FlowStatements flowStatements;

    private PostgresStore(ServerCalls server, ConnectionSource connections, OpenSettings settings) {
        this.settings = settings;
        this.server = server;
        new PostgresSchema(server, settings).findOrCreate();
        header = server.repeatable(sql -> new TransactionHeader(sql, server.location()));
        Clock injected = settings.clock();
        clock = injected != null ? injected::millis : header.clock()::millis;
        StateDirectory state = StateDirectory.open(header.identity(), settings.environment());
        boardLocation =
                new BoardLocation(server.location(), state.path(), state.hostId(), true, connections.password());
        wakeups = new ServerWakeups(server, connections, header);
        horizon = new EventHorizon(server.quotedSchema());
        SchemaNames names = new SchemaNames(server.quotedSchema());
        joinable = new JoinedConnection.Target(
                server, header, clock, new ArrivalInsert(names, header.boardId(), wakeups.channel()));
        flowStatements = new ServerFlowStatements(server, header, wakeups, clock);
    }

    public static Store open(BoardAddress.Url address, OpenSettings settings) {
        ServerUrl url = new ServerUrl(address.text(), settings.environment());
        requireClass("org.postgresql.Driver", "org.postgresql:postgresql");
        requireClass("com.zaxxer.hikari.HikariDataSource", "com.zaxxer:HikariCP");
        Map<String, String> passwords = Passwords.find(url, settings.environment(), settings.notices());
        return open(new OwnPool(url, passwords, settings.environment()), url.schema(), settings);
    }

    public static Store open(BoardAddress.Pool address, OpenSettings settings) {
        String schema = ServerUrl.checkSchema(address.schema());
        return open(new CallersPool(address.dataSource(), schema), schema, settings);
    }

    private static Store open(ConnectionSource connections, String schema, OpenSettings settings) {
        if (settings.journalMode() != null) {
            throw Checks.invalid("a journal mode is for a file board; a PostgreSQL board has none");
        }
        ServerCalls server = new ServerCalls(connections, schema, settings);
        try {
            return new PostgresStore(server, connections, settings);
        } catch (RuntimeException failed) {
            server.close();
            throw failed;
        }
    }

    @Override
    public <T> T read(Function<Transaction, T> body) {
        return new Call<>(body, false).run();
    }

    @Override
    public <T> T write(Function<Transaction, T> body) {
        return new Call<>(body, true).run();
    }

    @Override
    public <T> T migrate(Function<Migration, T> body) {
        return new Call<>(transaction -> body.apply(new PostgresMigration(transaction, wakeups)), true)
                .alone()
                .run();
    }

    @Override
    public JoinedTransaction join(Connection connection) {
        return new JoinedConnection(connection, joinable);
    }

    @Override
    public void onArrivals(Runnable intake) {
        arrivals.use(intake);
    }

    @Override
    public FlowStatements flowStatements() {
        return flowStatements;
    }

    @Override
    public boolean takesWrites() {
        read(transaction -> true);
        return server.state().takesWrites();
    }

    @Override
    public OpenSettings settings() {
        return settings;
    }

    @Override
    public BoardLocation boardLocation() {
        return boardLocation;
    }

    @Override
    public Wakeups wakeups() {
        return wakeups;
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        wakeups.close();
        if (receipts.anyToRemove()) {
            server.tryOnce(receipts::remove);
        }
        server.close();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void requireClass(String name, String artifact) {
        try {
            Class.forName(name, false, PostgresStore.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            throw new BoardUnusableException(
                    "driver_missing",
                    "a postgresql:// board needs " + artifact + ", which is not on the class path",
                    "Add org.postgresql:postgresql and com.zaxxer:HikariCP to your dependencies.",
                    absent);
        }
    }

    /** One call of {@link #read} or {@link #write}, through all of its tries. */
    private final class Call<T> {
        private final Function<Transaction, T> body;
        private final boolean writing;
        private final Deadline deadline = server.deadline();
        private final NamedLocks locks = new NamedLocks();
        private boolean guessing = true;
        private boolean alone;
        private boolean needsHorizon;
        private long knownHorizon;
        private boolean appended;
        private boolean metDemotion;
        private boolean metSilence;
        private boolean passedArrivals;
        private int stopsForArrivals;

        Call(Function<Transaction, T> body, boolean writing) {
            this.body = body;
            this.writing = writing;
        }

        /** Makes the call wait for every other transaction on the board to end, and keep new ones waiting. */
        Call<T> alone() {
            alone = true;
            passedArrivals = true;
            guessing = false;
            return this;
        }

        T run() {
            T result = server.retrying(deadline, () -> {
                while (true) {
                    try {
                        return attempt();
                    } catch (BodyRestart restart) {
                        if (restart.isForArrivals()) {
                            passArrivals();
                        } else {
                            guessing = false;
                        }
                    } catch (ServerFailure failed) {
                        if (guessing && failed.is("42P01", "42703")) {
                            // A table or column is missing, as when a dump of an earlier format has been restored.
                            guessing = false;
                            passedArrivals = true;
                            continue;
                        }
                        // The key that this call clashed with may belong to a task that has just arrived.
                        passedArrivals &= !failed.clashed();
                        metDemotion |= failed.wasDemoted();
                        metSilence |= failed.fellSilent();
                        throw failed;
                    }
                }
            });
            if (appended) {
                wakeups.signal();
            }
            return result;
        }

        private void passArrivals() {
            arrivals.pass();
            passedArrivals = true;
            if (++stopsForArrivals > MOST_STOPS_FOR_ARRIVALS) {
                throw new ServerFailure(new SQLException("a completion is still to be taken in", "55P03"));
            }
        }

        private T attempt() {
            T result;
            Receipts.Receipt receipt;
            ServerFailure unanswered;
            long startedAt = header.clock().millis();
            // A server that does not answer may be down or just slow. A read uses a short timeout at first, and a long
            // one when it retries.
            try (BorrowedConnection session = server.session(alone || (!writing && metSilence))) {
                result = runBody(session);
                if (!writing || session.sql().writes() == 0) {
                    session.commit();
                    return result;
                }
                receipt = receipts.sign(session.sql());
                try {
                    session.commit();
                    receipts.reuse(receipt);
                    return result;
                } catch (ServerFailure failed) {
                    unanswered = failed;
                }
            }
            if (unanswered.rolledBack()) {
                receipts.reuse(receipt);
            } else if (tookPlace(receipt, startedAt, unanswered)) {
                return result;
            }
            throw unanswered;
        }

        private T runBody(BorrowedConnection session) {
            StatementPipeline sql = session.sql();
            if (writing) {
                server.beginWrite(session, deadline);
            } else {
                knownHorizon = needsHorizon ? horizon.find(sql) : 0;
                // If a new connection finds no better server, the one that has become read-only is still read.
                server.beginRead(session, deadline, metDemotion);
            }
            if (alone) {
                PostgresMigration.lockBoard(sql);
            }
            locks.startOver();
            boolean stopForArrivals =
                    !passedArrivals && !arrivals.isTakingIn() && server.state().takesWrites();
            TransactionHeader.Check check = header.check(sql, stopForArrivals);
            if (!guessing) {
                sql.flush();
            }
            Dialect dialect =
                    new PostgresDialect(sql, check, locks, () -> writing ? horizon.find(sql) : horizonBeforeSnapshot());
            Transaction transaction =
                    new Transaction(sql, new EventTable(sql), dialect, clock, check.lanesStamp(), check.format());
            T result;
            try {
                result = transaction.run(body);
            } catch (KanbanException refused) {
                confirm(check, sql);
                throw refused;
            } catch (RuntimeException failed) {
                throw session.translate(failed);
            }
            confirm(check, sql);
            appended = writing && transaction.finish();
            return result;
        }

        private void confirm(TransactionHeader.Check check, StatementPipeline sql) {
            if (!check.done()) {
                sql.flush();
            }
        }

        private long horizonBeforeSnapshot() {
            if (!needsHorizon) {
                needsHorizon = true;
                throw new BodyRestart();
            }
            return knownHorizon;
        }

        private boolean tookPlace(Receipts.Receipt receipt, long startedAt, ServerFailure unanswered) {
            try {
                boolean committed = server.repeatable(sql -> {
                    header.check(sql, false);
                    return Receipts.settle(sql, receipt);
                });
                if (committed || header.clock().millis() - startedAt < Receipts.KEPT.toMillis()) {
                    return committed;
                }
            } catch (KanbanException unreachable) {
                unanswered.error().addSuppressed(unreachable);
            }
            throw PostgresErrors.outcomeUnknown(server.location(), unanswered);
        }
    }
}
