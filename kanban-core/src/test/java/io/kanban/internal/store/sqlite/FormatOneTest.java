package io.kanban.internal.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.kanban.BoardOpener;
import io.kanban.contract.FormatOneContract;
import io.kanban.contract.StoredBoard;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A file board as release 1 wrote it. */
class FormatOneTest extends StoreTestBase implements FormatOneContract {

    @BeforeEach
    void copyTheFixture() throws Exception {
        Path fixture = Path.of(FormatOneTest.class.getResource("format-1").toURI());
        try (Stream<Path> paths = Files.walk(fixture)) {
            for (Path path : paths.toList()) {
                Files.copy(path, files.directory().resolve(fixture.relativize(path)));
            }
        }
    }

    @Test
    void itOpensWithTheSchemaThatItsScriptGivesAndRowsInEveryTable() throws IOException {
        Store old = open();
        for (String table : strings(old, "SELECT name FROM sqlite_schema WHERE type = 'table'")) {
            assertNotEquals(List.of("0"), strings(old, "SELECT count(*) FROM " + table), table);
        }
        files = new BoardFiles(StoredBoard.empty(1, "file", temporary).directory());
        assertEquals(schema(create()), schema(old));
    }

    @Override
    public BoardOpener fixture() {
        return opener();
    }

    private static List<String> schema(Store store) {
        return strings(store, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name").stream()
                .map(sql -> sql.replaceAll("--.*", "").replaceAll("\\s+", " "))
                .toList();
    }

    private static List<String> strings(Store store, String query) {
        return store.read(transaction -> Sql.of(transaction).list(query, row -> row.getString(1)));
    }
}
