package io.kanban.internal.maintenance.copy;

import io.kanban.BoardDamagedException;
import io.kanban.internal.maintenance.support.AttachmentFiles;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.Catalog;
import io.kanban.internal.maintenance.support.DynamicRows;
import io.kanban.internal.maintenance.support.ResourceUserDao;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.KeyTable;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Copies the tables of one board into another inside the target's transaction, a page at a time, and reads each page back
 * to compare it. The source's format decides which tables there are.
 */
public final class TableCopy {
    private static final int PAGE_ROWS = 1_024;
    private static final long PAGE_BYTES = 8 << 20;
    private static final Set<String> SIZED_TYPES = Set.of("text", "blob", "bytea");

    /** The target keeps its own identity, and the caller copies the content of attachments. */
    private static final Set<String> NOT_COPIED = Set.of("board.singleton", "board.board_id", "attachments.content");

    private final Source source;
    private final BoardLocation sourceSite;
    private final Transaction target;
    private final BoardLocation targetSite;
    private final List<String> leftOut = new ArrayList<>();

    /** Runs a query on the source. The caller provides it, so that it can tell the source's errors from the target's. */
    public interface Source {
        <T> T read(Function<Transaction, T> query);
    }

    /**
     * What was copied.
     *
     * @param rows how many rows each table has
     * @param leftOut the source's tables and columns that were not copied, because they are no part of its format
     */
    public record Outcome(Map<String, Long> rows, List<String> leftOut) {}

    public TableCopy(Source source, BoardLocation sourceSite, Transaction target, BoardLocation targetSite) {
        this.source = source;
        this.sourceSite = sourceSite;
        this.target = target;
        this.targetSite = targetSite;
    }

    /** The count grows with every new event, unlike the highest id, since events can commit out of order. */
    public static long eventCount(Transaction board) {
        return count(board, "events");
    }

    public static List<AttachmentFiles.Entry> attachments(Transaction board) {
        return AttachmentFiles.all(board.handle());
    }

    /** Keeps other writers off the target until it commits, and tells whether it has never been used. */
    public boolean claimEmptyTarget() {
        target.dialect().excludeWriters();
        return Tables.content(target.format()).stream()
                .noneMatch(table -> target.handle()
                        .createQuery("SELECT EXISTS (SELECT 1 FROM " + table.name() + ")")
                        .mapTo(boolean.class)
                        .one());
    }

    /** The target's format must not be older than the source's. */
    public Outcome copyAll() {
        int format = source.read(Transaction::format);
        source.read(board -> Catalog.of(board, sourceSite).undeclaredTables(format))
                .forEach(table -> leftOut.add("table " + table));
        Map<String, Long> counts = new HashMap<>();
        for (Table table : Tables.content(format)) {
            copy(table);
            long rows = source.read(board -> count(board, table.name()));
            verify(table, rows == count(target, table.name()));
            counts.put(table.name(), rows);
        }
        target.dao(BoardDao.class).fillCounters();
        if (target.format() >= 2) {
            target.dao(ResourceUserDao.class).rebuild();
        }
        new KeyTable(target).reserveAll();
        copyBoardRow();
        target.dialect().continueAfterStoredIds();
        return new Outcome(counts, List.copyOf(leftOut));
    }

    private void copyBoardRow() {
        List<String> columns = List.copyOf(sharedColumns("board").keySet());
        @Nullable
        Object[] row = source.read(board -> rows(board, columns, " FROM board", Map.of()))
                .get(0);
        Map<String, @Nullable Object> values = new HashMap<>();
        for (int i = 0; i < row.length; i++) {
            values.put(columns.get(i), row[i]);
        }
        // A new stamp makes the processes that have the target open read its lanes again.
        values.put("lanes_stamp", ThreadLocalRandom.current().nextLong());
        DynamicRows.updateBoard(target.handle(), values);
    }

    /** The columns to copy, with their types. Those that the target lacks are noted as left out. */
    private Map<String, String> sharedColumns(String table) {
        Set<String> ofTarget = Catalog.of(target, targetSite).columns(table).keySet();
        Map<String, String> shared = new LinkedHashMap<>();
        source.read(board -> Catalog.of(board, sourceSite).columns(table)).forEach((column, type) -> {
            if (!ofTarget.contains(column)) {
                leftOut.add("column " + table + "." + column);
            } else if (!NOT_COPIED.contains(table + "." + column)) {
                shared.put(column, type);
            }
        });
        return shared;
    }

    private void copy(Table table) {
        Map<String, String> types = sharedColumns(table.name());
        List<String> columns = List.copyOf(types.keySet());
        String key = String.join(", ", table.key());
        Map<String, @Nullable Object> lastKey = new HashMap<>();
        while (true) {
            String rest = " FROM " + table.name()
                    + (lastKey.isEmpty() ? "" : " WHERE (" + key + ") > (:" + String.join(", :", table.key()) + ")")
                    + " ORDER BY " + key + " LIMIT ";
            int length = pageLength(types, rest, lastKey);
            if (length == 0) {
                return;
            }
            List<@Nullable Object[]> page = source.read(board -> rows(board, columns, rest + length, lastKey));
            page.forEach(row -> moveHost(row, columns));
            DynamicRows.insert(target.handle(), "INSERT INTO " + table.name(), columns, page);
            verify(
                    table,
                    Arrays.deepEquals(
                            page.toArray(),
                            rows(target, columns, rest + length, lastKey).toArray()));
            table.key().forEach(column -> lastKey.put(column, page.get(length - 1)[columns.indexOf(column)]));
        }
    }

    /** How many of the next rows fit in a page. It asks only for their sizes, since one row can hold megabytes. */
    private int pageLength(Map<String, String> types, String rest, Map<String, @Nullable Object> lastKey) {
        String size = types.keySet().stream()
                .filter(column -> SIZED_TYPES.contains(types.get(column)))
                .map(column -> " + COALESCE(octet_length(" + DynamicRows.quoted(column) + "), 0)")
                .collect(Collectors.joining("", "0", ""));
        List<Long> sizes = source.read(board -> board.handle()
                .createQuery("SELECT " + size + rest + PAGE_ROWS)
                .bindMap(lastKey)
                .mapTo(long.class)
                .list());
        int length = 0;
        for (long bytes = 0; length < sizes.size() && bytes < PAGE_BYTES; length++) {
            bytes += sizes.get(length);
        }
        return length;
    }

    /** The two boards know this machine by different ids, so a row that names the one must name the other. */
    private void moveHost(@Nullable Object[] row, List<String> columns) {
        int host = columns.indexOf("host_id");
        if (host >= 0 && sourceSite.hostId().equals(row[host])) {
            row[host] = targetSite.hostId();
        }
        int workspace = columns.indexOf("workspace_host");
        if (workspace >= 0) {
            row[workspace] = null; // Workspaces stay behind, so no host holds one.
        }
    }

    private static List<@Nullable Object[]> rows(
            Transaction board, List<String> columns, String rest, Map<String, @Nullable Object> parameters) {
        return board.handle()
                .createQuery("SELECT " + DynamicRows.quoted(columns) + rest)
                .bindMap(parameters)
                .map((row, context) -> values(row, columns))
                .list();
    }

    private static @Nullable Object[] values(ResultSet row, List<String> columns) throws SQLException {
        @Nullable Object[] values = new @Nullable Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.getObject(i + 1);
            // The drivers differ in which numbers they return as an Integer.
            values[i] = value instanceof Integer small ? Long.valueOf(small) : value;
        }
        return values;
    }

    private static long count(Transaction board, String table) {
        return board.dao(BoardDao.class).rowCount(table);
    }

    private static void verify(Table table, boolean same) {
        if (!same) {
            throw new BoardDamagedException(
                    "copy_differs",
                    "the copy of the " + table.name() + " reads back differently, so nothing was copied",
                    "Run `kanban doctor` on both boards.");
        }
    }
}
