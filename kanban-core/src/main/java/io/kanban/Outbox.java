package io.kanban;

import io.kanban.internal.outbox.OutboxRelay;
import io.kanban.internal.outbox.OutboxTable;
import io.kanban.internal.outbox.OutboxTasks;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.sql.Connection;
import java.time.Duration;
import javax.sql.DataSource;

/**
 * Ties tasks to the transactions of a database that does not hold the board. They are written to the table {@code
 * kanban_outbox} there, and a relay then creates them on the board. Each has a key, its own or a generated one, so it is
 * created once even if a relay is killed or several run at a time.
 *
 * <pre>{@code
 * Outbox outbox = Outbox.in(dataSource);
 * outbox.createTable();
 * Outbox.Relay relay = outbox.startRelay(board, Duration.ofSeconds(1));
 *
 * outbox.within(connection).create(NewTask.titled("mail").payload(order).build());
 * connection.commit();
 * relay.wake();
 * }</pre>
 */
public final class Outbox {
    private final OutboxTable table;

    private Outbox(OutboxTable table) {
        this.table = table;
    }

    /** The outbox in the application's database. Nothing is read or written yet. */
    public static Outbox in(DataSource dataSource) {
        Required.argument("dataSource", dataSource);
        return new Outbox(new OutboxTable(dataSource));
    }

    /** The statement that creates the table in this kind of database, for a migration tool. */
    public String ddl() {
        return table.ddl();
    }

    /** Creates the table, unless it is there. */
    public void createTable() {
        table.create();
    }

    /**
     * Writes to the outbox in the connection's transaction, up to 16 million characters for each call. What only the
     * board can check, such as whether a parent exists, is checked by the relay: see {@link #refused()}.
     */
    public TransactionalTasks within(Connection connection) {
        Required.argument("connection", connection);
        return new OutboxTasks(connection);
    }

    /** Moves what has been committed to the board, oldest first. Returns how many rows it moved. */
    public int relay(Board board) {
        Required.argument("board", board);
        return new OutboxRelay(table, board).pass();
    }

    /** Relays on a thread of its own, at this interval and whenever it is woken. It outlasts outages of either side. */
    public Relay startRelay(Board board, Duration interval) {
        Required.argument("board", board);
        Required.argument("interval", interval);
        return new OutboxRelay(table, board).start(Checks.positive("interval", interval));
    }

    /**
     * How many rows the board has refused. Each stays in the table, with the reason in its column {@code error}, and is
     * tried again every ten seconds until it succeeds or you delete it.
     */
    public long refused() {
        return table.refused();
    }

    /** A running relay. Only the library implements it. */
    public interface Relay extends AutoCloseable {
        /** Relays now. Call it after a commit, so that its tasks do not wait for the interval. */
        void wake();

        /** Stops once the pass in progress has ended. What is left stays in the table for the next relay. */
        @Override
        void close();
    }
}
