package io.kanban.it.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Outbox;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.it.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.sqlite.SQLiteDataSource;

class OutboxKillIT {
    /** A relay visits the outbox to read a page, to delete it once the board has it, to read the next, and so on. */
    private static final List<String> BEFORE_AND_AFTER_THE_DELETE = List.of("2", "3");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void relaysThatAreKilledBetweenTheirStepsLoseAndDoubleNothing() throws SQLException {
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + sandbox.dir().resolve("application.db"));
        Outbox outbox = Outbox.in(source);
        outbox.createTable();
        List<String> titles = IntStream.range(0, 250).mapToObj(i -> "mail " + i).toList();
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            titles.forEach(title ->
                    outbox.within(connection).create(NewTask.titled(title).build()));
            connection.commit();
        }

        try (Board board = Kanban.openOrCreate(sandbox.board())) {
            for (String visit : BEFORE_AND_AFTER_THE_DELETE) {
                sandbox.java(StallingRelay.class, sandbox.board().toString(), source.getUrl(), visit)
                        .start()
                        .awaitOutput("stalled")
                        .kill();
                assertEquals(titles.subList(0, 200), titlesOn(board));
            }

            assertEquals(50, outbox.relay(board));
            assertEquals(titles, titlesOn(board));
        }
    }

    private static List<String> titlesOn(Board board) {
        return board.tasks().list(TaskQuery.builder().build()).map(Task::title).toList();
    }
}
