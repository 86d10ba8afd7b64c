package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.Numbers;
import io.kanban.format.field.RowField;
import io.kanban.format.row.FileRow;
import io.kanban.format.row.RowReader;
import io.kanban.internal.model.DefinitionField;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a table, as a spreadsheet or a person saved it. */
final class CsvRows implements RowReader {
    private static final Pattern TOTAL = Pattern.compile("(?i)((grand |sub)?totals?|sum):?");
    private static final Pattern FIGURE = Pattern.compile("[-+\\d.,\\s]*");
    private static final Pattern RULE = Pattern.compile(":?-{3,}:?");
    private static final String CODE_FENCE = "```";

    private final CsvLayout layout;
    private final Consumer<String> notices;
    private final RowLimit text;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private final List<@Nullable RowField> columns = new ArrayList<>();
    private List<String> header = List.of();
    private int namedWidth;
    private boolean keepsReturns;
    private boolean sawShortRow;
    private long line;

    CsvRows(Reader source, CsvLayout layout, Consumer<String> notices) throws IOException {
        this.layout = layout;
        this.notices = notices;
        BufferedReader lines = new BufferedReader(source);
        for (int i = 0; i < layout.linesAbove(); i++) {
            lines.readLine();
        }
        text = new RowLimit(lines);
        parser = CSVFormat.RFC4180
                .builder()
                .setDelimiter(layout.delimiter())
                .setIgnoreSurroundingSpaces(true)
                .get()
                .parse(new CellLimit(text, layout.delimiter()));
        records = parser.iterator();
    }

    @Override
    public @Nullable FileRow next() {
        try {
            for (List<String> cells = nextCells(); cells != null; cells = nextCells()) {
                if (isBlank(cells) || isRule(cells) || repeatsHeader(cells)) {
                    continue;
                }
                if (!header.isEmpty()) {
                    return row(cells);
                }
                readHeader(cells);
            }
            return null;
        } catch (InvalidInputException e) {
            throw InputErrors.at("line " + line, e);
        }
    }

    private @Nullable List<String> nextCells() {
        text.startRow();
        line = layout.linesAbove() + parser.getCurrentLineNumber() + 1;
        try {
            return records.hasNext() ? Arrays.asList(records.next().values()) : null;
        } catch (UncheckedIOException e) {
            if (!(e.getCause() instanceof CSVException malformed)) {
                throw e;
            }
            boolean unclosed = String.valueOf(malformed.getMessage()).contains("EOF");
            throw InputErrors.invalid(
                    unclosed ? "a quote is opened and never closed" : "a quoted cell goes on after its closing quote",
                    "Put the whole cell in quotes, and double each quote inside it.");
        }
    }

    private static boolean isBlank(List<String> cells) {
        if (cells.size() == 1 && cells.get(0).equals(CODE_FENCE)) {
            return true;
        }
        for (String cell : cells) {
            if (!cell.isBlank()) {
                return false;
            }
        }
        return true;
    }

    /** The line under a Markdown table's header. */
    private static boolean isRule(List<String> cells) {
        for (String cell : cells) {
            if (!cell.isBlank() && !(cell.contains("---") && RULE.matcher(cell).matches())) {
                return false;
            }
        }
        return true;
    }

    /** Files that were joined repeat their header, each with its own byte order mark. */
    private boolean repeatsHeader(List<String> cells) {
        boolean same = cells.size() == columns.size();
        for (int i = 0; same && i < cells.size(); i++) {
            String cell = cells.get(i).replace("\uFEFF", "");
            same = cell.equalsIgnoreCase(header.get(i)) || cell.equalsIgnoreCase('"' + header.get(i) + '"');
        }
        if (same && cells.size() == 1) {
            notices.accept("skipped line " + line + ", which repeats the header");
        }
        return same;
    }

    private void readHeader(List<String> cells) {
        for (String name : cells) {
            RowField field = FieldSpellings.find(name);
            if (field == null && !name.isBlank()) {
                throw FieldSpellings.unknown("column", name, RowField.ALL);
            }
            if (field != null && columns.contains(field)) {
                throw InputErrors.invalid("the column " + field + " comes twice", null);
            }
            columns.add(field);
            namedWidth = field == null ? namedWidth : columns.size();
        }
        if (columns.stream().noneMatch(field -> field != null && field.namesTask())) {
            throw InputErrors.invalid("the header has no title, shell or command column", null);
        }
        header = cells;
        // In an unedited export, a carriage return is part of a task's text. In any other file it is a line end.
        keepsReturns = layout.unixLineEnds() && columns.contains(RowField.VERSION);
        if (layout.titled()) {
            int above = layout.linesAbove();
            notices.accept("skipped " + (above == 1 ? "the line" : above + " lines")
                    + " above the header, which is on line " + line);
        }
    }

    private FileRow row(List<String> cells) {
        refuseTotals(cells);
        if (cells.size() < namedWidth && !sawShortRow) {
            sawShortRow = true;
            notices.accept("line " + line + " is the first with fewer cells than the header; missing cells are empty");
        }
        Map<RowField, @Nullable Object> values = new TreeMap<>();
        for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            RowField field = i < columns.size() ? columns.get(i) : null;
            if (cell.isBlank()) {
                continue;
            }
            if (field == null) {
                throw InputErrors.invalid(
                        "cell " + (i + 1) + " holds " + InputErrors.quoted(cell) + ", but its column has no name",
                        "Name the column, or put quotes around a cell that holds the separator.");
            }
            if (field.isNumeric() && layout.delimiter() != ',') {
                // Only a comma-separated file is sure to use the point for decimals.
                Numbers.refuseIfAmbiguous(field.toString(), cell);
            }
            String value = FormulaGuard.remove(cell);
            values.put(field, keepsReturns ? value : value.replace("\r\n", "\n").replace('\r', '\n'));
        }
        return new FileRow(line, values);
    }

    /** A spreadsheet's line of sums would otherwise become a task. */
    private void refuseTotals(List<String> cells) {
        if (columns.get(0) != RowField.of(DefinitionField.TITLE)
                || !TOTAL.matcher(cells.get(0)).matches()
                || !String.join("", cells).chars().anyMatch(Character::isDigit)
                || !cells.stream().skip(1).allMatch(cell -> FIGURE.matcher(cell).matches())) {
            return;
        }
        throw InputErrors.invalid(
                "the row " + InputErrors.quoted(cells.get(0)) + " looks like a line of totals",
                "Remove it; or, if it is a task, give it a fuller title.");
    }
}
