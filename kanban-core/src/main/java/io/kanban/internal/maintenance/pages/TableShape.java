package io.kanban.internal.maintenance.pages;

import io.kanban.internal.maintenance.support.Catalog;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table, in the order in which SQLite stores them. Recovery recognises the table's rows by the number
 * and the types of their values, even on a page that nothing points to any more.
 *
 * @param rowidColumn the column that stands for the row id and is stored as null; -1 if there is none
 * @param fewestValues how many columns the table was created with. {@code ADD COLUMN} does not rewrite the rows that are
 *     already stored, so those have fewer values than the table has columns.
 */
public record TableShape(String table, List<Column> columns, boolean keyedByRowid, int rowidColumn, int fewestValues) {
    static final TableShape SCHEMA = builtIn(
            "sqlite_schema",
            new Column("type", "TEXT", true, null),
            new Column("name", "TEXT", true, null),
            new Column("tbl_name", "TEXT", true, null),
            new Column("rootpage", "INTEGER", true, null),
            new Column("sql", "TEXT", false, null));

    /** Where SQLite keeps the highest id of each table with {@code AUTOINCREMENT}. */
    public static final TableShape SEQUENCES = builtIn(
            "sqlite_sequence", new Column("name", "TEXT", true, null), new Column("seq", "INTEGER", true, null));

    /** One column. Its default value is given as SQL. */
    public record Column(
            String name,
            String type,
            boolean required,
            @Nullable String defaultValue) {
        boolean admits(@Nullable Object value) {
            if (value == null) {
                return !required;
            }
            return switch (type) {
                case "INTEGER", "INT" -> value instanceof Long;
                case "REAL" -> value instanceof Number; // SQLite stores a whole one as an integer.
                case "TEXT" -> value instanceof String || value == SalvagedRow.UNREADABLE;
                case "BLOB" -> value instanceof byte[] || value == SalvagedRow.UNREADABLE;
                default -> true;
            };
        }
    }

    private static TableShape builtIn(String table, Column... columns) {
        return new TableShape(table, List.of(columns), true, -1, columns.length);
    }

    /** The tables of a sound database by name, in the order in which they were created. */
    static Map<String, TableShape> of(Handle handle) {
        ColumnDao dao = handle.attach(ColumnDao.class);
        Map<String, TableShape> shapes = new LinkedHashMap<>();
        for (String table : handle.attach(Catalog.OfFile.class).tables()) {
            boolean keyedByRowid = dao.hasRowid(table);
            List<Column> columns = dao.columns(table, !keyedByRowid);
            List<Integer> key = dao.keyPositions(table);
            boolean aliased = keyedByRowid
                    && key.size() == 1
                    && columns.get(key.get(0)).type().equals("INTEGER");
            shapes.put(table, new TableShape(table, columns, keyedByRowid, aliased ? key.get(0) : -1, columns.size()));
        }
        return shapes;
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    /** The row's value in a column, which must exist. It is null if the row was stored before the column was added. */
    public @Nullable Object value(SalvagedRow row, String column) {
        int index = 0;
        while (!columns.get(index).name().equals(column)) {
            index++;
        }
        if (index == rowidColumn) {
            return row.rowid();
        }
        return index < row.values().size() ? row.values().get(index) : null;
    }

    /** Whether adding columns to the other table, or none, gives this one. */
    boolean startsWith(TableShape other) {
        return Collections.indexOfSubList(columnNames(), other.columnNames()) == 0;
    }

    boolean fits(SalvagedRow row) {
        if (row.values().size() < fewestValues || row.values().size() > columns.size()) {
            return false;
        }
        for (int i = 0; i < row.values().size(); i++) {
            Object value = row.values().get(i);
            if (i == rowidColumn ? value != null : !columns.get(i).admits(value)) {
                return false;
            }
        }
        return true;
    }
}
