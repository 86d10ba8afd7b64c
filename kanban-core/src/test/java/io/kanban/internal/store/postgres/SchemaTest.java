package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.internal.store.fast.Sql;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaTest extends PostgresTestBase {
    @Test
    void bothDatabasesHaveTheSameTablesAndColumns() {
        List<String> inFile = store(temporary.resolve("file").toString(), LONG)
                .read(tx -> Sql.of(tx)
                        .list(
                                "SELECT t.name || '.' || c.name || ' ' || c.type || iif(c.\"notnull\" OR c.pk, ' required', '')"
                                        + " FROM sqlite_schema t, pragma_table_info(t.name) c"
                                        + " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid",
                                row -> row.getString(1)));
        store();
        List<String> onServer = query("SELECT table_name || '.' || column_name || ' '"
                + " || CASE data_type WHEN 'text' THEN 'TEXT' WHEN 'bytea' THEN 'BLOB' ELSE 'INTEGER' END"
                + " || CASE is_nullable WHEN 'NO' THEN ' required' ELSE '' END FROM information_schema.columns"
                + " WHERE table_schema = current_schema() AND table_name NOT IN ('board_format', 'receipts', 'arrivals', 'arriving_tasks', 'task_keys')"
                + " ORDER BY table_name, ordinal_position");
        assertTrue(inFile.contains("tasks.title TEXT required"));
        assertEquals(inFile, onServer);
    }
}
