package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.field.InputErrors;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Streams the header and the rows of a table, as a spreadsheet or a person saved it. */
final class CsvTable {
    private static final Pattern TOTAL = Pattern.compile("(?i)((grand |sub)?totals?|sum):?");
    private static final Pattern FIGURE = Pattern.compile("[-+\\d.,\\s]*");
    private static final Pattern RULE = Pattern.compile(":?-{3,}:?");
    private static final String CODE_FENCE = "```";

    private final CsvLayout layout;
    private final Consumer<String> notices;
    private final RowLimit text;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private List<String> header = List.of();
    private int namedWidth;
    private boolean sawShortRow;
    private long line;

    CsvTable(Reader source, CsvLayout layout, Consumer<String> notices) throws IOException {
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

    static InvalidInputException unnamedCell(int index, String cell) {
        return InputErrors.invalid(
                "cell " + (index + 1) + " holds " + InputErrors.quoted(cell) + ", but its column has no name",
                "Name the column, or put quotes around a cell that holds the separator.");
    }

    CsvLayout layout() {
        return layout;
    }

    /** The line on which the row starts that was read last. */
    long line() {
        return line;
    }

    /** How many columns there are up to the last that has a name. */
    int namedWidth() {
        return namedWidth;
    }

    /** The columns' names; none if the file is empty. */
    List<String> header() {
        List<String> cells = header.isEmpty() ? nextFilled() : null;
        if (cells != null) {
            header = cells;
            for (int i = 0; i < cells.size(); i++) {
                namedWidth = cells.get(i).isBlank() ? namedWidth : i + 1;
            }
            if (layout.titled()) {
                int above = layout.linesAbove();
                notices.accept("skipped " + (above == 1 ? "the line" : above + " lines")
                        + " above the header, which is on line " + line);
            }
        }
        return header;
    }

    /**
     * The next row below the header, or null after the last.
     *
     * @param titleFirst whether the first column holds the titles
     */
    @Nullable
    List<String> next(boolean titleFirst) {
        List<String> cells = nextFilled();
        if (cells != null && titleFirst) {
            refuseTotals(cells);
        }
        if (cells != null && cells.size() < namedWidth && !sawShortRow) {
            sawShortRow = true;
            notices.accept("line " + line + " is the first with fewer cells than the header; missing cells are empty");
        }
        return cells;
    }

    private @Nullable List<String> nextFilled() {
        List<String> cells = nextCells();
        while (cells != null && (isBlank(cells) || isRule(cells) || repeatsHeader(cells))) {
            cells = nextCells();
        }
        return cells;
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
        boolean same = cells.size() == header.size();
        for (int i = 0; same && i < cells.size(); i++) {
            String cell = cells.get(i).replace("\uFEFF", "");
            same = cell.equalsIgnoreCase(header.get(i)) || cell.equalsIgnoreCase('"' + header.get(i) + '"');
        }
        if (same && cells.size() == 1) {
            notices.accept("skipped line " + line + ", which repeats the header");
        }
        return same;
    }

    /** A spreadsheet's line of sums would otherwise become a task. */
    private static void refuseTotals(List<String> cells) {
        if (!TOTAL.matcher(cells.get(0)).matches()
                || !String.join("", cells).chars().anyMatch(Character::isDigit)
                || !cells.stream().skip(1).allMatch(cell -> FIGURE.matcher(cell).matches())) {
            return;
        }
        throw InputErrors.invalid(
                "the row " + InputErrors.quoted(cells.get(0)) + " looks like a line of totals",
                "Remove it; or, if it is a task, give it a fuller title.");
    }
}
