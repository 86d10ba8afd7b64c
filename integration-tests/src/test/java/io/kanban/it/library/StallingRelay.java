package io.kanban.it.library;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.Outbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import org.sqlite.SQLiteDataSource;

/**
 * A relay process that says "stalled" before one of its visits to the outbox, and waits there to be killed. Its arguments
 * are the board, the outbox's JDBC URL, and the number of that visit.
 */
public final class StallingRelay {
    private StallingRelay() {}

    public static void main(String[] args) {
        SQLiteDataSource source = new SQLiteDataSource() {
            private int visits;

            @Override
            public Connection getConnection() throws SQLException {
                if (++visits == Integer.parseInt(args[2])) {
                    System.out.println("stalled");
                    new Semaphore(0).acquireUninterruptibly();
                }
                return super.getConnection();
            }
        };
        source.setUrl(args[1]);
        try (Board board = Kanban.open(args[0])) {
            Outbox.in(source).relay(board);
        }
    }
}
