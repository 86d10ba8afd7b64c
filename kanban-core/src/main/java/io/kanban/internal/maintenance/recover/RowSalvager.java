package io.kanban.internal.maintenance.recover;

import io.kanban.BoardDamagedException;
import io.kanban.Recovery;
import io.kanban.internal.maintenance.pages.PageFile;
import io.kanban.internal.maintenance.pages.SalvagedRow;
import io.kanban.internal.maintenance.pages.TableReader;
import io.kanban.internal.maintenance.pages.TableShape;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Copies every readable row of a damaged database into an empty board, and keeps count. */
final class RowSalvager {
    /** Worked out afresh, or only true of processes that used the old board. */
    private static final Set<String> DERIVED = Set.of("counters", "dispatchers");

    private static final int ROWS_AT_ONCE = 256;
    private static final int CHARS_AT_ONCE = 4 << 20;

    final Map<String, Tally> tallies = new LinkedHashMap<>();

    /** The tasks and lanes of which a value could not be read. */
    final Set<Long> garbledTasks = new TreeSet<>();

    final Set<String> garbledLanes = new TreeSet<>();
    final List<String> losses = new ArrayList<>();

    private final TableReader reader;
    private final Sql sql;
    private final HighestIds landmarks;
    private final List<@Nullable Object[]> pending = new ArrayList<>();
    private long pendingChars;
    private long offered;
    private long garbledRows;

    record Tally(String name, long kept, OptionalLong lost) implements Recovery.Table {}

    RowSalvager(PageFile source, Sql sql, HighestIds landmarks) {
        this.reader = new TableReader(source);
        this.sql = sql;
        this.landmarks = landmarks;
    }

    void copyAll() {
        TableShape.of(sql).stream()
                .filter(shape -> !DERIVED.contains(shape.table()))
                .forEach(this::copy);
    }

    private void copy(TableShape shape) {
        String table = shape.table();
        offered = 0;
        garbledRows = 0;
        boolean whole = reader.read(shape, row -> take(shape, row));
        flush(shape);
        // A new board has a row of its own there, which stays if the old one is lost.
        long kept = table.equals("board") ? Math.min(1, offered) : sql.number("SELECT COUNT(*) FROM " + table);
        OptionalLong had = table.equals("board")
                ? OptionalLong.of(1)
                : whole ? OptionalLong.of(offered) : reader.rowsByIndex(table);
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

    private void take(TableShape shape, SalvagedRow row) {
        landmarks.see(shape, row);
        @Nullable Object[] values = row.values().toArray();
        boolean garbled = false;
        for (int i = 0; i < values.length; i++) {
            if (!isReadable(shape.columns().get(i).name(), values[i])) {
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
        offered++;
        pending.add(values);
        if (pending.size() == ROWS_AT_ONCE || pendingChars > CHARS_AT_ONCE) {
            flush(shape);
        }
    }

    private static boolean isReadable(String column, @Nullable Object value) {
        try {
            if (value instanceof String json && column.equals("command")) {
                FlatJson.readArray(json);
            } else if (value instanceof String json && (column.equals("env") || column.equals("data"))) {
                FlatJson.readObject(json);
            }
            return !SalvagedRow.UNREADABLE.equals(value);
        } catch (BoardDamagedException garbled) {
            return false;
        }
    }

    /** A row that breaks a constraint is passed over, and so counts as lost. */
    private void flush(TableShape shape) {
        if (shape.table().equals("board")) {
            pending.stream()
                    .filter(row -> row[1] instanceof String id && id.matches("[\\w-]{1,64}"))
                    .forEach(row -> sql.update("UPDATE board SET board_id = ?, created_at = ?", row[1], row[2]));
        } else {
            sql.insert("INSERT OR IGNORE INTO " + shape.table(), pending, "");
        }
        pending.clear();
        pendingChars = 0;
    }
}
