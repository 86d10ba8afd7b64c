package io.kanban.spring;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.BoardUnusableException;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.Outbox;
import io.kanban.internal.store.sqlite.files.WalSupport;
import java.time.Clock;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteJDBCLoader;

/**
 * The board itself, and how it stands to the application's database.
 *
 * @param outbox present if the application has a database, and the board is not in it
 */
record BoardSetup(Board board, @Nullable DataSource dataSource, Optional<Outbox> outbox) implements AutoCloseable {
    /** The version that the library is tested with. */
    private static final String SAFE_SQLITE = "3.54.1.0";

    static BoardSetup open(KanbanProperties properties, @Nullable DataSource dataSource, @Nullable Clock clock) {
        String location = properties.board();
        if (location == null || location.isBlank()) {
            if (dataSource == null) {
                throw new InvalidInputException(
                        "invalid_input",
                        "the application has no single DataSource, and kanban.board is not set",
                        "Set kanban.board to a directory or a postgresql:// URL.");
            }
            Board board = open(Kanban.at(dataSource, properties.schema()).clock(clock), properties);
            return new BoardSetup(board, dataSource, Optional.empty());
        }
        if (!location.contains("://")) {
            requireSafeSqlite(SQLiteJDBCLoader.getVersion());
        }
        Optional<Outbox> outbox = Optional.ofNullable(dataSource).map(Outbox::in);
        if (properties.create()) {
            outbox.ifPresent(Outbox::createTable);
        }
        return new BoardSetup(open(Kanban.at(location).clock(clock), properties), dataSource, outbox);
    }

    /** Whether the board is in the application's own database. */
    boolean sharesDatabase() {
        return dataSource != null && outbox.isEmpty();
    }

    @Override
    public void close() {
        board.close();
    }

    /** Boot's dependency management overrides the version that this library asks for. */
    static void requireSafeSqlite(String version) {
        if (WalSupport.hasWalResetBug(version)) {
            throw new BoardUnusableException(
                    "unsafe_sqlite",
                    "sqlite-jdbc " + version + ", which Spring Boot has chosen, can corrupt a file board: set the build"
                            + " property sqlite-jdbc.version to " + SAFE_SQLITE,
                    "With Maven, put <sqlite-jdbc.version>" + SAFE_SQLITE + "</sqlite-jdbc.version> in <properties>.");
        }
    }

    private static Board open(BoardOpener opener, KanbanProperties properties) {
        return properties.create() ? opener.openOrCreate() : opener.open();
    }
}
