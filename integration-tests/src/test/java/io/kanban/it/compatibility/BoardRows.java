package io.kanban.it.compatibility;

import io.kanban.testing.AddedColumns;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads a board's database directly, so that what a test sees does not depend on the code that it tests. */
final class BoardRows {
    private static final List<String> WORK =
            List.of("lanes", "resources", "tasks", "edges", "runs", "events", "comments", "attachments");

    /** A copy rightly changes these: they name a host, or hold what a file board keeps in a folder. */
    private static final Set<String> LOCAL_COLUMNS = Set.of("host_id", "workspace_host", "content");

    private final String location;

    /** @param location a directory, or the URL of a board on the common cluster */
    BoardRows(String location) {
        this.location = location;
    }

    int format() {
        return number(onServer() ? "SELECT format FROM board_format" : "PRAGMA user_version");
    }

    int number(String query) {
        return Integer.parseInt(rows(query).get(0));
    }

    /** Every row of the tables that hold the users' work, after its table's name. */
    List<String> work() {
        return WORK.stream()
                .flatMap(table -> rows("SELECT * FROM " + table, table).stream().map(row -> table + ": " + row))
                .sorted()
                .toList();
    }

    List<String> rows(String query) {
        return rows(query, "");
    }

    private List<String> rows(String query, String table) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            ResultSetMetaData columns = found.getMetaData();
            while (found.next()) {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    String column = columns.getColumnName(i);
                    if (!LOCAL_COLUMNS.contains(column) && !AddedColumns.isUnset(table, column, found.getString(i))) {
                        values.add(found.getString(i));
                    }
                }
                rows.add(String.join("|", values));
            }
            return rows;
        } catch (SQLException failed) {
            throw new IllegalStateException(query, failed);
        }
    }

    void change(String script) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        } catch (SQLException failed) {
            throw new IllegalStateException(script, failed);
        }
    }

    private boolean onServer() {
        return location.startsWith("postgresql://");
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(
                onServer()
                        ? PostgresCluster.shared().jdbcUrl() + "&currentSchema="
                                + location.replaceFirst(".*schema=", "")
                        : "jdbc:sqlite:" + Path.of(location, "board.db"));
    }
}
