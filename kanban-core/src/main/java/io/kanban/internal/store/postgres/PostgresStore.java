package io.kanban.internal.store.postgres;

import io.kanban.BoardUnusableException;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.FlowStatements;
import io.kanban.internal.store.JoinedTransaction;
import io.kanban.internal.store.Migration;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.postgres.settings.Passwords;
import io.kanban.internal.store.postgres.settings.ServerUrl;
import io.kanban.internal.store.postgres.statements.ArrivalInsert;
import io.kanban.internal.store.postgres.statements.SchemaNames;
import io.kanban.internal.text.Checks;
import java.sql.Connection;
import java.time.Clock;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** A board in a PostgreSQL schema. */
public final class PostgresStore implements Store {
    private final OpenSettings settings;
    private final ServerCalls server;
    private final BoardLocation boardLocation;
    private final ServerWakeups wakeups;
    private final ServerTransactions transactions;
    private final int mostConnections;
    private final JoinedConnection.Target joinable;
    private final FlowStatements flowStatements;

    private PostgresStore(ServerCalls server, ConnectionSource connections, OpenSettings settings) {
        this.settings = settings;
        this.server = server;
        new PostgresSchema(server, settings).findOrCreate();
        TransactionHeader header = server.repeatable(sql -> new TransactionHeader(sql, server.location()));
        Clock injected = settings.clock();
        LongSupplier clock = injected != null ? injected::millis : header.clock()::millis;
        StateDirectory state = StateDirectory.open(header.identity(), settings.environment());
        boardLocation =
                new BoardLocation(server.location(), state.path(), state.hostId(), true, connections.password());
        wakeups = new ServerWakeups(server, connections, header);
        transactions = new ServerTransactions(server, header, clock, wakeups);
        mostConnections = connections.mostConnections();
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
        return transactions.read(body);
    }

    @Override
    public <T> T write(Function<Transaction, T> body) {
        return transactions.write(body);
    }

    @Override
    public <T> T migrate(Function<Migration, T> body) {
        return transactions.writeAlone(transaction -> body.apply(new PostgresMigration(transaction, wakeups)));
    }

    @Override
    public JoinedTransaction join(Connection connection) {
        return new JoinedConnection(connection, joinable);
    }

    @Override
    public void onArrivals(Runnable intake) {
        transactions.onArrivals(intake);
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
    public int mostConnections() {
        return mostConnections;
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
        transactions.removeReceipts();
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
}
