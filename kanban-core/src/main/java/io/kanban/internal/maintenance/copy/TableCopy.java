package io.kanban.internal.maintenance.copy;

import io.kanban.BoardDamagedException;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies tables from one board's transaction to another's, a page at a time, and reads each page back. */
public final class TableCopy {
    private static final int PAGE_ROWS = 1_024;
    private static final long PAGE_BYTES = 8 << 20;

    private final Sql target;
    private final Dialect targetDialect;
    private final Source source;
    private final String sourceHost;
    private final String targetHost;

    /** Asks the source, so that the caller can tell its errors from the target's. */
    public interface Source {
        <T> T ask(Function<Sql, T> question);
    }

    /** In an order that satisfies the foreign keys. Counters are derived, and dispatchers belong to the source. */
    public enum Table {
        LANES("name", ""),
        RESOURCES("name", ""),
        TASKS("id", "body, payload, result, command, env, verify, last_error, labels"),
        EDGES("parent_id, child_id", ""),
        RUNS("id", "error, log_tail"),
        EVENTS("id", "data"),
        COMMENTS("id", "text"),
        ATTACHMENTS("task_id, name", "");

        private final String key;
        private final String bytes;

        Table(String key, String largeColumns) {
            this.key = key;
            bytes = largeColumns.isEmpty()
                    ? "0"
                    : largeColumns.replace(",", " +").replaceAll("\\w+", "coalesce(octet_length($0), 0)");
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Rows that name the source's host come to name the target's: it is the same machine. */
    public TableCopy(Source source, String sourceHost, Transaction target, String targetHost) {
        this.source = source;
        this.sourceHost = sourceHost;
        this.target = target.sql();
        this.targetDialect = target.dialect();
        this.targetHost = targetHost;
    }

    /** It grows with every event, in whatever order they commit. */
    public static long eventCount(Sql sql) {
        return count(sql, Table.EVENTS);
    }

    /** Each attachment's task and name. */
    public static List<Map.Entry<Long, String>> attachments(Sql sql) {
        return sql.list("SELECT task_id, name FROM attachments", row -> Map.entry(row.getLong(1), row.getString(2)));
    }

    /** Keeps other writers off the target until it commits, and tells whether it has never been used. */
    public boolean claimEmptyTarget() {
        targetDialect.excludeWriters(target);
        return Stream.of(Table.values()).allMatch(table -> target.number("SELECT 1 FROM " + table + " LIMIT 1") == 0);
    }

    /** Returns how many rows each table has. The content of attachments is left to the caller. */
    public Map<Table, Long> copyAll() {
        Map<Table, Long> counts = new EnumMap<>(Table.class);
        for (Table table : Table.values()) {
            copy(table);
            long rows = source.ask(sql -> count(sql, table));
            verify(table, rows == count(target, table));
            counts.put(table, rows);
        }
        target.update("INSERT INTO counters (lane, status, shard, tasks)"
                + " SELECT lane, status, 0, count(*) FROM tasks WHERE archived = 0 GROUP BY lane, status");
        target.update(
                "UPDATE board SET lanes_stamp = ?, created_at = ?, task_id_floor = ?, run_id_floor = ?",
                ThreadLocalRandom.current().nextLong(),
                ofSourceBoard("created_at"),
                ofSourceBoard("task_id_floor"),
                ofSourceBoard("run_id_floor"));
        targetDialect.continueAfterStoredIds(target);
        return counts;
    }

    private long ofSourceBoard(String column) {
        return source.ask(sql -> sql.number("SELECT " + column + " FROM board"));
    }

    private void copy(Table table) {
        List<String> columns = source.ask(sql -> sql.first("SELECT * FROM " + table + " LIMIT 1", TableCopy::columns))
                .orElse(List.of());
        String names = String.join(", ", columns);
        List<@Nullable Object> after = new ArrayList<>();
        for (boolean more = !columns.isEmpty(); more; ) {
            @Nullable Object[] cursor = after.toArray();
            String rest = " FROM " + table
                    + (after.isEmpty() ? "" : " WHERE (" + table.key + ") > (" + Sql.marks(after.size()) + ")")
                    + " ORDER BY " + table.key + " LIMIT ";
            int length = pageLength(source.ask(
                    sql -> sql.list("SELECT " + table.bytes + rest + PAGE_ROWS, row -> row.getLong(1), cursor)));
            more = length > 0;
            if (more) {
                String select = "SELECT " + names + rest + length;
                List<@Nullable Object[]> page =
                        source.ask(sql -> sql.list(select, row -> values(row, columns), cursor));
                page.forEach(row -> moveHost(row, columns));
                target.insert("INSERT INTO " + table + " (" + names + ")", page, "");
                verify(
                        table,
                        Arrays.deepEquals(
                                page.toArray(),
                                target.list(select, row -> values(row, columns), cursor)
                                        .toArray()));
                after.clear();
                for (String column : table.key.split(", ", -1)) {
                    after.add(page.get(length - 1)[columns.indexOf(column)]);
                }
            }
        }
    }

    private void moveHost(@Nullable Object[] row, List<String> columns) {
        int host = columns.indexOf("host_id");
        if (host >= 0 && sourceHost.equals(row[host])) {
            row[host] = targetHost;
        }
        int workspace = columns.indexOf("workspace_host");
        if (workspace >= 0) {
            row[workspace] = null; // Workspaces stay behind, so no host holds one.
        }
    }

    private static int pageLength(List<Long> sizes) {
        int length = 0;
        for (long bytes = 0; length < sizes.size() && bytes < PAGE_BYTES; length++) {
            bytes += sizes.get(length);
        }
        return length;
    }

    private static List<String> columns(ResultSet row) throws SQLException {
        ResultSetMetaData description = row.getMetaData();
        List<String> columns = new ArrayList<>();
        for (int i = 1; i <= description.getColumnCount(); i++) {
            columns.add(description.getColumnName(i));
        }
        columns.remove("content");
        return columns;
    }

    private static @Nullable Object[] values(ResultSet row, List<String> columns) throws SQLException {
        @Nullable Object[] values = new @Nullable Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.getObject(i + 1);
            values[i] = value instanceof Integer small ? Long.valueOf(small) : value;
        }
        return values;
    }

    private static long count(Sql sql, Table table) {
        return sql.number("SELECT count(*) FROM " + table);
    }

    private static void verify(Table table, boolean same) {
        if (!same) {
            throw new BoardDamagedException(
                    "copy_differs",
                    "the copy of the " + table + " reads back differently, so nothing was copied",
                    "Run `kanban doctor` on both boards.");
        }
    }
}
