package io.kanban.format.file;

import io.kanban.Task;
import io.kanban.format.field.RowField;
import io.kanban.format.field.Values;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.model.DefinitionField;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Writes a task as a line of CSV, with the fields of its exported JSON. {@link CsvRows} reads the same values back. */
public final class CsvExport {

    private static final CSVFormat QUOTING =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();

    private CsvExport() {}

    public static String header() {
        return RowField.EXPORTED.stream().map(RowField::toString).collect(Collectors.joining(","));
    }

    public static String row(Task task, UnaryOperator<List<Long>> parents) {
        @Nullable Object[] values = TaskJson.exportedValues(task, parents);
        StringBuilder line = new StringBuilder();
        try {
            for (int i = 0; i < values.length; i++) {
                Object cell = cell(RowField.EXPORTED.get(i), values[i]);
                // By itself the printer quotes a cell for a trailing space only if that is an ASCII space.
                boolean padded = cell instanceof String text && !text.equals(text.stripTrailing());
                (padded ? QUOTING : CSVFormat.RFC4180).print(cell, line, line.isEmpty());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toString();
    }

    private static @Nullable Object cell(RowField column, @Nullable Object value) {
        if (value == null || value.equals(List.of()) || value.equals(Map.of())) {
            return null;
        }
        if (value instanceof Number || value instanceof Boolean) {
            return value;
        }
        if (value instanceof List<?> items
                && !column.isOfKind(DefinitionField.Kind.ARGV)
                && items.stream().allMatch(item -> Values.isPlainItem(item.toString()))) {
            return FormulaGuard.add(items.stream().map(Object::toString).collect(Collectors.joining(", ")));
        }
        return FormulaGuard.add(Values.textOrJson(value));
    }
}
