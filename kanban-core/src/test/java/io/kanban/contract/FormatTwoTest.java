package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stored boards of format 2. Each is the board of format 1 after an upgrade, so it holds all that one does. */
class FormatTwoTest {
    @TempDir
    Path home;

    @Nested
    class InAFile implements FormatOneContract {
        @Override
        public BoardOpener fixture() {
            return opener("file");
        }
    }

    @Nested
    class OnPostgres implements FormatOneContract {
        @Override
        public BoardOpener fixture() {
            return opener("postgres");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void itHasTheSchemaThatTheScriptsGiveAndRowsInEveryLastingTable(String database) throws IOException {
        StoredBoard stored = StoredBoard.of(2, database, home);
        assertEquals(
                StoredBoard.empty(2, database, home).definition(),
                stored.definition(),
                "after a change to format-2.sql, write the fixtures again as docs/upgrades.md says");
        try (Board board = stored.opener().open()) {
            for (Table table : Tables.of(2)) {
                if (table.kind() == Table.Kind.TRANSIENT || table.kind() == Table.Kind.DERIVED) {
                    continue;
                }
                assertNotEquals(
                        0,
                        Boards.storeOf(board)
                                .<Integer>read(transaction -> transaction
                                        .handle()
                                        .createQuery("SELECT count(*) FROM " + table.name())
                                        .mapTo(Integer.class)
                                        .one()),
                        table.name());
            }
        }
    }

    private BoardOpener opener(String database) {
        try {
            return StoredBoard.of(2, database, home).opener();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }
}
