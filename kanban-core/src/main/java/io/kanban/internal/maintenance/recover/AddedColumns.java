package io.kanban.internal.maintenance.recover;

import io.kanban.internal.maintenance.pages.SalvagedSchema;
import io.kanban.internal.maintenance.pages.TableShape;
import io.kanban.internal.maintenance.support.DynamicRows;
import io.kanban.internal.maintenance.support.PlainStatement;
import org.jdbi.v3.core.Handle;

/** Gives a recovered board the columns that were added to the damaged one, with their types and defaults. */
final class AddedColumns {
    private AddedColumns() {}

    static void create(Handle handle, SalvagedSchema schema) {
        for (TableShape shape : schema.shapes()) {
            schema.addedColumns(shape).forEach(column -> add(handle, shape.table(), column));
        }
    }

    /** A column without a default must admit null, because the rows that recovery itself inserts give it no value. */
    private static void add(Handle handle, String table, TableShape.Column column) {
        String constraints = column.defaultValue() == null
                ? ""
                : (column.required() ? " NOT NULL" : "") + " DEFAULT " + expression(column.defaultValue());
        PlainStatement.runToEnd(
                handle,
                "ALTER TABLE " + table + " ADD COLUMN " + DynamicRows.quoted(column.name()) + " " + column.type()
                        + constraints);
    }

    /** SQLite reports a default without the brackets that an expression needs, and a bare word must not get any. */
    private static String expression(String value) {
        return value.matches("\\w+|\".*\"") ? value : "(" + value + ")";
    }
}
