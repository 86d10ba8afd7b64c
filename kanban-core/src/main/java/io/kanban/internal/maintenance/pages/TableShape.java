package io.kanban.internal.maintenance.pages;

import io.kanban.internal.store.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, by which its rows are recognised on a page that no tree leads to.
 *
 * @param rowidColumn the column that stands for the row id and is stored as null; -1 if there is none
 */
public record TableShape(String table, List<Column> columns, boolean keyedByRowid, int rowidColumn) {
    static final TableShape SCHEMA = new TableShape(
            "sqlite_schema",
            List.of(
                    new Column("type", "TEXT", true),
                    new Column("name", "TEXT", true),
                    new Column("tbl_name", "TEXT", true),
                    new Column("rootpage", "INTEGER", true),
                    new Column("sql", "TEXT", false)),
            true,
            -1);

    public record Column(String name, String type, boolean required) {
        boolean admits(@Nullable Object value) {
            if (value == null) {
                return !required;
            }
            return switch (type) {
                case "INTEGER" -> value instanceof Long;
                case "TEXT" -> value instanceof String || value == SalvagedRow.UNREADABLE;
                default -> value instanceof byte[] || value == SalvagedRow.UNREADABLE;
            };
        }
    }

    /** The tables of a sound board, in the order in which they were created. */
    public static List<TableShape> of(Sql sql) {
        List<TableShape> shapes = new ArrayList<>();
        for (String table : sql.list(
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid",
                row -> row.getString(1))) {
            List<Column> columns = sql.list(
                    "SELECT name, type, \"notnull\" FROM pragma_table_info(?)",
                    row -> new Column(row.getString(1), row.getString(2), row.getBoolean(3)),
                    table);
            boolean keyedByRowid = sql.number("SELECT wr FROM pragma_table_list(?)", table) == 0;
            List<Integer> key =
                    sql.list("SELECT cid FROM pragma_table_info(?) WHERE pk > 0", row -> row.getInt(1), table);
            boolean aliased = keyedByRowid
                    && key.size() == 1
                    && columns.get(key.get(0)).type().equals("INTEGER");
            shapes.add(new TableShape(table, columns, keyedByRowid, aliased ? key.get(0) : -1));
        }
        return shapes;
    }

    /** The row's value in a column, which must exist. */
    public @Nullable Object value(SalvagedRow row, String column) {
        int index = 0;
        while (!columns.get(index).name().equals(column)) {
            index++;
        }
        return index == rowidColumn ? (Object) row.rowid() : row.values().get(index);
    }

    boolean fits(SalvagedRow row) {
        if (row.values().size() != columns.size()) {
            return false;
        }
        for (int i = 0; i < columns.size(); i++) {
            Object value = row.values().get(i);
            if (i == rowidColumn ? value != null : !columns.get(i).admits(value)) {
                return false;
            }
        }
        return true;
    }
}
