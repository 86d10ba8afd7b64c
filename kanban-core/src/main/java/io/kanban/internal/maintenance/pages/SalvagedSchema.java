package io.kanban.internal.maintenance.pages;

import io.kanban.internal.maintenance.support.EmptyBoard;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The format and the tables of a board that may be damaged. The definitions in the file may be garbled or lost, so each
 * table's shape comes from this release's scripts for that format. The file is trusted only for columns that were added
 * after those.
 */
public final class SalvagedSchema {
    /** The tables of each format, starting with format 1. */
    private final List<Map<String, TableShape>> formats = new ArrayList<>();

    private final TableReader reader;
    private final Map<String, TableShape> stored;
    private final List<String> generatedColumns;
    private final int format;

    public SalvagedSchema(PageFile file, TableReader reader) {
        this.reader = reader;
        for (int known = 1; known <= Store.FORMAT; known++) {
            try (SideDatabase model = EmptyBoard.open(known)) {
                formats.add(model.call(TableShape::of));
            }
        }
        try (SideDatabase scratch = SideDatabase.temporary()) {
            for (Table table : Tables.of(Store.FORMAT)) {
                define(scratch, table.name(), reader.definitions().getOrDefault(table.name(), ""));
            }
            stored = scratch.call(TableShape::of);
            generatedColumns =
                    scratch.call(handle -> handle.attach(ColumnDao.class).generatedColumns());
        }
        format = file.format() >= 1 && file.format() <= Store.FORMAT ? file.format() : inferredFormat();
    }

    public int format() {
        return format;
    }

    /** The tables of the board's format, with any added columns, in the order in which they were created. */
    public List<TableShape> shapes() {
        return formats.get(format - 1).values().stream().map(this::extended).toList();
    }

    /** The columns of one of {@link #shapes} that are no part of the board's format. */
    public List<TableShape.Column> addedColumns(TableShape shape) {
        TableShape declared = Objects.requireNonNull(formats.get(format - 1).get(shape.table()));
        return shape.columns()
                .subList(declared.columns().size(), shape.columns().size());
    }

    /** Describes what the file holds beyond {@link #shapes}, which a recovered board will therefore lack. */
    public List<String> leftOut() {
        List<String> notes = new ArrayList<>();
        String reason = " is no part of format " + format + ", and was left out";
        reader.definitions().keySet().stream()
                .filter(table -> !formats.get(format - 1).containsKey(table))
                .forEach(table -> notes.add("the table " + table + reason));
        generatedColumns.forEach(column -> notes.add("the column " + column + reason));
        if (reader.hasRowsOfUnknownTables(shapes())) {
            notes.add("rows of a table whose definition is lost were left out");
        }
        return notes;
    }

    private TableShape extended(TableShape declared) {
        List<TableShape.Column> columns = new ArrayList<>(declared.columns());
        TableShape found = stored.get(declared.table());
        if (found != null && found.startsWith(declared)) {
            columns.addAll(
                    found.columns().subList(columns.size(), found.columns().size()));
        }
        int fewest = declared.columns().size();
        for (Map<String, TableShape> earlier : formats.subList(0, format)) {
            TableShape before = earlier.get(declared.table());
            if (before != null && declared.startsWith(before)) {
                fewest = Math.min(fewest, before.columns().size());
            }
        }
        return new TableShape(declared.table(), columns, declared.keyedByRowid(), declared.rowidColumn(), fewest);
    }

    /** For a board whose header is lost: the format that has exactly its columns, or else the newest. */
    private int inferredFormat() {
        Set<String> found = columnsOf(stored);
        found.retainAll(columnsOf(formats.get(Store.FORMAT - 1)));
        return IntStream.rangeClosed(1, Store.FORMAT)
                .filter(candidate -> columnsOf(formats.get(candidate - 1)).equals(found))
                .findFirst()
                .orElse(Store.FORMAT);
    }

    private static Set<String> columnsOf(Map<String, TableShape> tables) {
        Set<String> columns = new HashSet<>();
        tables.forEach((table, shape) -> shape.columnNames().forEach(column -> columns.add(table + "." + column)));
        return columns;
    }

    /** Lets SQLite parse a definition from the file. A prepared statement runs nothing that follows the first one. */
    private static void define(SideDatabase scratch, String table, String definition) {
        if (definition.matches("(?s)CREATE TABLE \"?" + table + "\"?\\s*\\(.*")) {
            scratch.call(handle -> {
                try (PreparedStatement create = handle.getConnection().prepareStatement(definition)) {
                    return create.execute();
                } catch (SQLException garbled) {
                    return false;
                }
            });
        }
    }
}
