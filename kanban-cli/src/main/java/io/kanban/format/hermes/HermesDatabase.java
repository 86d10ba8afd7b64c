package io.kanban.format.hermes;

import io.kanban.TryLaterException;
import io.kanban.format.field.InputErrors;
import io.kanban.internal.process.TemporaryFolders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/**
 * A snapshot of a Hermes kanban database. The file is opened read-only, and its rows are copied in one transaction into
 * temporary tables, which SQLite keeps in a nameless file. Whatever Hermes writes after that does not affect the
 * import.
 */
final class HermesDatabase implements AutoCloseable {
    /** The tables whose rows belong to a task, each with the column that holds the task's id. */
    private static final Map<String, String> DEPENDENTS = new TreeMap<>(Map.of(
            "task_links", "child_id",
            "task_comments", "task_id",
            "task_runs", "task_id",
            "task_events", "task_id",
            "task_attachments", "task_id",
            "kanban_notify_subs", "task_id"));

    private static final int BUSY_MILLIS = 30_000;

    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final Set<String> tables = new HashSet<>();
    private boolean mendedText;

    private HermesDatabase(Connection connection) {
        this.connection = connection;
    }

    static HermesDatabase snapshot(Path given, Predicate<Path> forbidden) throws IOException, SQLException {
        Path file = given.toRealPath();
        // Even a read-only connection creates -wal and -shm files beside a database that nobody has open, and fails if
        // it cannot create them.
        boolean atRest = Files.notExists(Path.of(file + "-wal")) && Files.notExists(Path.of(file + "-journal"));
        Object modified = Files.getLastModifiedTime(file);
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setTempStore(
                TemporaryFolders.existForSqlite() ? SQLiteConfig.TempStore.FILE : SQLiteConfig.TempStore.MEMORY);
        String url = "jdbc:sqlite:" + file.toUri().toASCIIString() + (atRest ? "?immutable=1" : "?mode=ro");
        HermesDatabase database = new HermesDatabase(config.createConnection(url));
        try {
            database.copyTables();
            database.copyAttachments(Objects.requireNonNull(file.getParent()), forbidden);
            if (atRest && !modified.equals(Files.getLastModifiedTime(file))) {
                throw new TryLaterException("busy", given + " changed while it was being read", "Import it again.");
            }
            return database;
        } catch (IOException | SQLException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    private void copyTables() throws SQLException {
        try (Statement sql = connection.createStatement()) {
            sql.execute("PRAGMA trusted_schema = OFF");
            sql.execute("BEGIN");
            if (!has("tasks", "id") || !has("tasks", "status") || !has("task_links", "parent_id")) {
                throw InputErrors.invalid(
                        "the database is not a Hermes board: it lacks the tables tasks and task_links",
                        "To move a kanban board, use `kanban export` or `kanban copy`.");
            }
            sql.execute("CREATE TEMP TABLE tasks AS SELECT * FROM main.tasks");
            sql.execute("CREATE INDEX temp.tasks_by_id ON tasks (id)");
            for (Map.Entry<String, String> dependent : DEPENDENTS.entrySet()) {
                String table = dependent.getKey();
                if (has(table, dependent.getValue())) {
                    sql.execute("CREATE TEMP TABLE " + table + " AS SELECT * FROM main." + table);
                    sql.execute(
                            "CREATE INDEX temp." + table + "_by_task ON " + table + " (" + dependent.getValue() + ")");
                    tables.add(table);
                }
            }
            sql.execute("CREATE TEMP TABLE files (place INTEGER PRIMARY KEY, content BLOB)");
            sql.execute("COMMIT");
        }
    }

    private boolean has(String table, String column) throws SQLException {
        String sql = """
                SELECT 1 FROM main.sqlite_schema t, pragma_table_info(t.name, 'main') c
                WHERE t.type = 'table' AND t.name = ? COLLATE NOCASE AND c.name = ? COLLATE NOCASE""";
        return !query(sql, table, column).isEmpty();
    }

    private void copyAttachments(Path directory, Predicate<Path> forbidden) throws IOException, SQLException {
        if (!tables.contains("task_attachments")) {
            return;
        }
        for (HermesRecord row : query("SELECT rowid AS kanban_place, * FROM temp.task_attachments")) {
            Optional<byte[]> content = HermesFiles.content(directory, row, forbidden);
            if (content.isPresent()) {
                bind("INSERT INTO files VALUES (?, ?)", row.rest().get("kanban_place"), content.get())
                        .executeUpdate();
            }
        }
    }

    /** The first task stored after this place. Its own place is in the column {@code kanban_place}. */
    Optional<HermesRecord> taskAfter(long place) throws SQLException {
        return query("SELECT rowid AS kanban_place, * FROM temp.tasks WHERE rowid > ? ORDER BY rowid LIMIT 1", place)
                .stream()
                .findFirst();
    }

    /** Each parent's {@code id} and {@code status}. */
    List<HermesRecord> parents(String taskId) throws SQLException {
        return query("""
                SELECT p.id, p.status FROM temp.task_links l JOIN temp.tasks p ON p.id = l.parent_id
                WHERE l.child_id = ? ORDER BY l.rowid""", taskId);
    }

    /** The task's rows in a table, oldest first, without the column that names the task. */
    List<HermesRecord> rows(String table, String taskId) throws SQLException {
        if (!tables.contains(table)) {
            return List.of();
        }
        String place = table.equals("task_attachments")
                ? "(SELECT place FROM files WHERE place = t.rowid) AS kanban_file, "
                : "";
        List<HermesRecord> rows =
                query("SELECT " + place + "t.* FROM temp." + table + " t WHERE task_id = ? ORDER BY rowid", taskId);
        rows.forEach(row -> row.takeText("task_id"));
        return rows;
    }

    /** The content that an attachment's column {@code kanban_file} names. */
    byte[] file(long place) throws SQLException {
        try (ResultSet found =
                bind("SELECT content FROM files WHERE place = ?", place).executeQuery()) {
            found.next();
            return Objects.requireNonNullElse(found.getBytes(1), new byte[0]);
        }
    }

    /** How many rows name a task that is not there, by table. */
    Map<String, Long> orphans() throws SQLException {
        Map<String, Long> orphans = new TreeMap<>();
        for (String table : tables) {
            String missing = "NOT EXISTS (SELECT 1 FROM temp.tasks WHERE tasks.id = r.%s)";
            String where = missing.formatted(DEPENDENTS.get(table))
                    + (table.equals("task_links") ? " OR " + missing.formatted("parent_id") : "");
            try (ResultSet count = bind("SELECT count(*) FROM temp." + table + " r WHERE " + where)
                    .executeQuery()) {
                if (count.next() && count.getLong(1) > 0) {
                    orphans.put(table, count.getLong(1));
                }
            }
        }
        return orphans;
    }

    /** Whether any text read so far had invalid characters, which were replaced. */
    boolean mendedText() {
        return mendedText;
    }

    private List<HermesRecord> query(String sql, @Nullable Object... values) throws SQLException {
        List<HermesRecord> rows = new ArrayList<>();
        try (ResultSet found = bind(sql, values).executeQuery()) {
            ResultSetMetaData shape = found.getMetaData();
            while (found.next()) {
                Map<String, Object> columns = new LinkedHashMap<>();
                for (int i = 1; i <= shape.getColumnCount(); i++) {
                    Object value = found.getObject(i);
                    if (value != null) {
                        columns.put(shape.getColumnLabel(i).toLowerCase(Locale.ROOT), plain(value));
                    }
                }
                rows.add(new HermesRecord(columns));
            }
        }
        return rows;
    }

    private Object plain(Object value) {
        if (value instanceof Number number) {
            return number instanceof Integer ? (Object) number.longValue() : number;
        }
        String text = value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : value.toString();
        text = text.replace('\0', '\uFFFD');
        mendedText |= text.indexOf('\uFFFD') >= 0;
        return text;
    }

    private PreparedStatement bind(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
