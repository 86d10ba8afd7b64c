package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.Numbers;
import io.kanban.format.field.RowField;
import io.kanban.format.field.Values;
import io.kanban.format.row.FileRow;
import io.kanban.format.row.RowReader;
import io.kanban.internal.model.DefinitionField;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a table whose columns have kanban's own names. */
final class CsvRows implements RowReader {
    private final CsvTable table;
    private final CsvLayout layout;
    private final ColumnMap map;
    private final List<@Nullable RowField> columns = new ArrayList<>();
    private final BitSet ignored = new BitSet();
    private boolean keepsReturns;

    CsvRows(CsvTable table, ColumnMap map) {
        this.table = table;
        this.layout = table.layout();
        this.map = map;
    }

    @Override
    public @Nullable FileRow next() {
        try {
            if (table.header().isEmpty()) {
                return null;
            }
            if (columns.isEmpty()) {
                readHeader(table.header());
            }
            List<String> cells = table.next(columns.get(0) == RowField.of(DefinitionField.TITLE));
            return cells == null ? null : row(cells);
        } catch (InvalidInputException e) {
            throw InputErrors.at("line " + table.line(), e);
        }
    }

    private void readHeader(List<String> cells) {
        for (String written : cells) {
            String name = map.rename(written);
            RowField field = name == null ? null : FieldSpellings.find(name);
            if (name != null && field == null && !name.isBlank()) {
                throw cells.stream().anyMatch(map::namesTask) ? ColumnMap.unknown("column", name) : noHeader(name);
            }
            if (field != null && columns.contains(field) && !isList(field)) {
                throw InputErrors.invalid("the column " + field + " comes twice", null);
            }
            ignored.set(columns.size(), name == null);
            columns.add(field);
        }
        if (columns.stream().noneMatch(field -> field != null && field.namesTask())) {
            throw InputErrors.invalid("the header has no title, shell or command column", null);
        }
        // In an unedited export, a carriage return is part of a task's text. In any other file it is a line end.
        keepsReturns = layout.unixLineEnds() && columns.contains(RowField.VERSION);
    }

    /** A list may be spread over several columns of one name. */
    private static boolean isList(RowField field) {
        return field.isOfKind(DefinitionField.Kind.NAMES) || field == RowField.AFTER || field == RowField.AFTER_ANY;
    }

    private static InvalidInputException noHeader(String name) {
        return InputErrors.invalid(
                String.valueOf(ColumnMap.unknown("column", name).getMessage()),
                "A table needs a header with a title column; --map 'NAME=title' names one."
                        + " For a list of shell commands, give --format lines.");
    }

    private FileRow row(List<String> cells) {
        Map<RowField, @Nullable Object> values = new TreeMap<>();
        for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            RowField field = i < columns.size() ? columns.get(i) : null;
            if (cell.isBlank() || ignored.get(i)) {
                continue;
            }
            if (field == null) {
                throw CsvTable.unnamedCell(i, cell);
            }
            if (field.isNumeric() && layout.delimiter() != ',') {
                // Only a comma-separated file is sure to use the point for decimals.
                Numbers.refuseIfAmbiguous(field.toString(), cell);
            }
            String value = FormulaGuard.remove(cell);
            values.merge(
                    field,
                    keepsReturns ? value : value.replace("\r\n", "\n").replace('\r', '\n'),
                    (earlier, more) -> Stream.of(earlier, more)
                            .flatMap(items -> Values.list(field.toString(), items).stream())
                            .toList());
        }
        return new FileRow(table.line(), values);
    }
}
