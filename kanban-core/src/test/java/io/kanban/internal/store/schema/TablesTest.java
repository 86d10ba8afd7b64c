package io.kanban.internal.store.schema;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.internal.store.Store;
import io.kanban.testing.PostgresCluster;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.generic.GenericType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the declared tables with those that the scripts of each format create, on both databases. */
class TablesTest {
    static IntStream formats() {
        return IntStream.rangeClosed(1, Store.FORMAT);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aFileBoardHasTheDeclaredTables(int format) throws SQLException {
        try (Handle handle = Jdbi.open(DriverManager.getConnection("jdbc:sqlite::memory:"))) {
            FormatScripts.SQLITE.apply(handle.getConnection(), 0, format);
            assertDeclared(handle, null, Tables.of(format));
            for (Table table : Tables.of(format)) {
                boolean autoincrement = handle.select("SELECT sql FROM sqlite_schema WHERE name = ?", table.name())
                        .mapTo(String.class)
                        .one()
                        .contains("AUTOINCREMENT");
                // Events need neither, because the newest one is never removed.
                assertEquals(
                        table.ids() != null
                                && table.floorColumn().isEmpty()
                                && !table.name().equals("events"),
                        autoincrement,
                        table.name() + " needs a floor or AUTOINCREMENT exactly if it gives out ids");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aServerBoardHasTheDeclaredTablesAndTheColumnsOfAFileBoard(int format) throws SQLException {
        String schema = PostgresCluster.shared().newSchema();
        try (Handle server = Jdbi.open(PostgresCluster.shared().connect());
                Handle file = Jdbi.open(DriverManager.getConnection("jdbc:sqlite::memory:"))) {
            server.execute("CREATE SCHEMA " + schema);
            server.execute("SET search_path = " + schema);
            FormatScripts.POSTGRES.apply(server.getConnection(), 0, format);
            FormatScripts.SQLITE.apply(file.getConnection(), 0, format);
            assertDeclared(server, schema, Tables.onServer(format));
            Map<String, String> sequences = new TreeMap<>();
            for (Table table : Tables.of(format)) {
                assertEquals(columns(file, null, table.name()), columns(server, schema, table.name()), table.name());
            }
            for (Table table : Tables.onServer(format)) {
                if (table.ids() != null) {
                    sequences.put(table.ids().sequence(), table.name());
                }
            }
            assertEquals(
                    sequences,
                    server.createQuery("""
                    SELECT s.relname AS sequence, t.relname AS owner FROM pg_class s
                        LEFT JOIN pg_depend d ON d.objid = s.oid AND d.deptype IN ('a', 'i')
                        LEFT JOIN pg_class t ON t.oid = d.refobjid
                    WHERE s.relkind = 'S' AND pg_table_is_visible(s.oid)""")
                            .setMapKeyColumn("sequence")
                            .setMapValueColumn("owner")
                            .collectInto(new GenericType<Map<String, String>>() {}));
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void theDerivedTablesAreThoseThatAreComputedAgain(int format) {
        assertEquals(
                format < 2
                        ? List.of("counters")
                        : List.of("counters", "resource_users", "task_groups", "reopenings", "task_keys"),
                Tables.onServer(format).stream()
                        .filter(table -> table.kind() == Table.Kind.DERIVED)
                        .map(Table::name)
                        .toList(),
                "TableCopy and SalvageRepair must compute each derived table again");
    }

    private static void assertDeclared(Handle handle, String schema, List<Table> declared) throws SQLException {
        DatabaseMetaData catalog = handle.getConnection().getMetaData();
        assertEquals(
                new TreeSet<>(values(catalog.getTables(null, schema, "%", new String[] {"TABLE"}), "TABLE_NAME")),
                new TreeSet<>(declared.stream().map(Table::name).toList()),
                "every table needs an entry in Tables");
        List<String> earlier = new ArrayList<>();
        for (Table table : declared) {
            String name = table.name();
            earlier.add(name);
            Map<Integer, String> key = new TreeMap<>();
            try (ResultSet rows = catalog.getPrimaryKeys(null, schema, name)) {
                while (rows.next()) {
                    key.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
                }
            }
            assertEquals(List.copyOf(key.values()), table.key(), "the key of " + name);
            assertTrue(table.kind() != Table.Kind.CONTENT || !key.isEmpty(), name + " needs a key to be copied by");
            Set<String> owners = new TreeSet<>(columns(handle, schema, name));
            owners.retainAll(Set.of("task_id"));
            try (ResultSet rows = catalog.getImportedKeys(null, schema, name)) {
                while (rows.next()) {
                    String parent = rows.getString("PKTABLE_NAME");
                    assertTrue(earlier.contains(parent), name + " must be declared after " + parent);
                    if (parent.equals("tasks")) {
                        owners.add(rows.getString("FKCOLUMN_NAME"));
                    }
                }
            }
            assertEquals(owners, new TreeSet<>(table.taskColumns()), "the columns of " + name + " that name tasks");
            assertTrue(
                    columns(handle, schema, "board")
                            .containsAll(table.floorColumn().stream().toList()),
                    "the floor of " + name);
        }
    }

    private static List<String> columns(Handle handle, String schema, String table) throws SQLException {
        return values(handle.getConnection().getMetaData().getColumns(null, schema, table, "%"), "COLUMN_NAME");
    }

    private static List<String> values(ResultSet rows, String column) throws SQLException {
        try (rows) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(column));
            }
            return values;
        }
    }
}
