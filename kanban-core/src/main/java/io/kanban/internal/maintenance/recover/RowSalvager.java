package io.kanban.internal.maintenance.recover;

import io.kanban.BoardDamagedException;
import io.kanban.Recovery;
import io.kanban.internal.maintenance.pages.SalvagedRow;
import io.kanban.internal.maintenance.pages.SalvagedSchema;
import io.kanban.internal.maintenance.pages.TableReader;
import io.kanban.internal.maintenance.pages.TableShape;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.DynamicRows;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Copies every readable row of a damaged database into an empty board, and counts the rows that were kept and lost.
 */
final class RowSalvager {
    private static final Set<String> JSON_ARRAYS = Set.of("tasks.command", "lanes.command");
    private static final Set<String> JSON_OBJECTS = Set.of("tasks.env", "lanes.env", "events.data");

    private static final int ROWS_AT_ONCE = 256;
    private static final int CHARS_AT_ONCE = 4 << 20;

    final Map<String, Tally> tallies = new LinkedHashMap<>();

    /** The tasks and lanes of which a value could not be read. */
    final Set<Long> garbledTasks = new TreeSet<>();

    final Set<String> garbledLanes = new TreeSet<>();
    final List<String> losses = new ArrayList<>();

    private final TableReader reader;
    private final SalvagedSchema schema;
    private final Handle handle;
    private final HighestIds highestIds;

    /** The rows that wait to be inserted, by their number of values. */
    private final Map<Integer, List<@Nullable Object[]>> pending = new TreeMap<>();

    private long pendingChars;
    private long rowsRead;
    private long garbledRows;

    record Tally(String name, long kept, OptionalLong lost) implements Recovery.Table {}

    RowSalvager(TableReader reader, SalvagedSchema schema, Handle handle, HighestIds highestIds) {
        this.reader = reader;
        this.schema = schema;
        this.handle = handle;
        this.highestIds = highestIds;
    }

    void copyAll() {
        Set<String> kept = Tables.of(schema.format()).stream()
                .filter(table -> table.kind() == Table.Kind.CONTENT || table.kind() == Table.Kind.IDENTITY)
                .map(Table::name)
                .collect(Collectors.toSet());
        schema.shapes().stream().filter(shape -> kept.contains(shape.table())).forEach(this::copy);
    }

    private void copy(TableShape shape) {
        String table = shape.table();
        rowsRead = 0;
        garbledRows = 0;
        List<String> columns =
                shape.columnNames().stream().map(column -> table + "." + column).toList();
        boolean whole = reader.read(shape, row -> take(shape, columns, row));
        flush(shape);
        // A new board has a row of its own there, which stays if the old one is lost.
        long kept = table.equals("board")
                ? Math.min(1, rowsRead)
                : handle.attach(BoardDao.class).rowCount(table);
        OptionalLong had = table.equals("board")
                ? OptionalLong.of(1)
                : whole ? OptionalLong.of(rowsRead) : reader.rowsByIndex(table);
        tallies.put(
                table,
                new Tally(
                        table,
                        kept,
                        had.isPresent() && had.getAsLong() >= kept
                                ? OptionalLong.of(had.getAsLong() - kept)
                                : OptionalLong.empty()));
        if (garbledRows > 0) {
            losses.add(garbledRows + " of the rows kept in " + table + " lost a value that was unreadable");
        }
    }

    /** @param columns the names of the columns, each as {@code table.column} */
    private void take(TableShape shape, List<String> columns, SalvagedRow row) {
        highestIds.see(shape, row);
        @Nullable Object[] values = row.values().toArray();
        boolean garbled = false;
        for (int i = 0; i < values.length; i++) {
            if (!isReadable(columns.get(i), values[i])) {
                values[i] = shape.columns().get(i).required() ? "(unreadable)" : null;
                garbled = true;
            } else if (values[i] instanceof String text) {
                pendingChars += text.length();
            } else if (values[i] instanceof byte[] blob) {
                pendingChars += blob.length;
            }
        }
        if (shape.rowidColumn() >= 0) {
            values[shape.rowidColumn()] = row.rowid();
        }
        if (garbled) {
            garbledRows++;
            if (shape.table().equals("tasks")) {
                garbledTasks.add(row.rowid());
            } else if (shape.table().equals("lanes")) {
                garbledLanes.add(String.valueOf(values[0]));
            }
        }
        rowsRead++;
        pending.computeIfAbsent(values.length, length -> new ArrayList<>()).add(values);
        if (rowsRead % ROWS_AT_ONCE == 0 || pendingChars > CHARS_AT_ONCE) {
            flush(shape);
        }
    }

    private static boolean isReadable(String column, @Nullable Object value) {
        try {
            if (value instanceof String json && JSON_ARRAYS.contains(column)) {
                FlatJson.readArray(json);
            } else if (value instanceof String json && JSON_OBJECTS.contains(column)) {
                FlatJson.readObject(json);
            }
            return !SalvagedRow.UNREADABLE.equals(value);
        } catch (BoardDamagedException garbled) {
            return false;
        }
    }

    /**
     * A row that was stored before a column was added is inserted without that column, and so gets its default. A row that
     * breaks a constraint is passed over, and so counts as lost.
     */
    private void flush(TableShape shape) {
        pending.forEach((length, rows) -> {
            List<String> columns = shape.columnNames().subList(0, length);
            if (shape.table().equals("board")) {
                rows.forEach(row -> updateBoard(columns, row));
            } else {
                DynamicRows.insert(handle, "INSERT OR IGNORE INTO " + shape.table(), columns, rows);
            }
        });
        pending.clear();
        pendingChars = 0;
    }

    private void updateBoard(List<String> columns, @Nullable Object[] row) {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (int i = 0; i < row.length; i++) {
            values.put(columns.get(i), row[i]);
        }
        values.remove("singleton");
        // HighestIds sets the floors, and passes over a number that only damage can explain.
        Tables.of(schema.format()).forEach(table -> table.floorColumn().ifPresent(values::remove));
        if (values.get("board_id") instanceof String id && id.matches("[\\w-]{1,64}")) {
            DynamicRows.updateBoard(handle, values);
        }
    }
}
