package io.kanban.format.text;

import io.kanban.TaskStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Aligned columns, in bounded memory: the first rows set the widths, and later ones are printed as they come. Cells are
 * escaped here. Only the last column is ever cut, and only to fit a window.
 */
public final class TextTable {
    private static final int SAMPLE = 1_000;
    private static final int WIDEST_ALIGNED = 40;
    private static final int NARROWEST_LAST = 16;

    /** A cell in colour, such as {@code new Cell(text, style::red)}. */
    public record Cell(String text, UnaryOperator<String> paint) {}

    private final Consumer<String> lines;
    private final int window;
    private final int[] widths;
    private final List<Cell[]> held = new ArrayList<>();
    private final Style style;
    private long rows;

    /** {@code window} is the most columns that a line may fill. */
    public TextTable(Consumer<String> lines, Style style, int window, String... headings) {
        this.lines = lines;
        this.style = style;
        this.window = window;
        this.widths = new int[headings.length];
        held.add(measured(Arrays.stream(headings)
                .map(heading -> new Cell(heading, style::bold))
                .toArray()));
    }

    /** Adds a row. A status gets its colour, and whatever is no {@link Cell} shows as its text. */
    public void row(Object... values) {
        held.add(measured(values));
        if (++rows >= SAMPLE) {
            printHeld();
        }
    }

    /** Prints what is left, and returns the number of rows. A table without rows prints nothing. */
    public long finish() {
        if (rows > 0) {
            printHeld();
        }
        return rows;
    }

    private Cell[] measured(Object[] values) {
        Cell[] cells = new Cell[widths.length];
        for (int i = 0; i < cells.length; i++) {
            Cell cell = cell(values[i]);
            cells[i] = new Cell(SafeText.line(cell.text()), cell.paint());
            widths[i] = Math.max(widths[i], Math.min(WIDEST_ALIGNED, SafeText.width(cells[i].text())));
        }
        return cells;
    }

    private Cell cell(Object value) {
        if (value instanceof TaskStatus status) {
            return new Cell(status.toString(), text -> style.status(status, text));
        }
        return value instanceof Cell cell ? cell : new Cell(value.toString(), UnaryOperator.identity());
    }

    private void printHeld() {
        for (Cell[] cells : held) {
            StringBuilder line = new StringBuilder();
            int used = 0;
            for (int i = 0; i < cells.length - 1; i++) {
                int width = SafeText.width(cells[i].text());
                int gap = Math.max(0, widths[i] - width) + 2;
                line.append(cells[i].paint().apply(cells[i].text())).append(" ".repeat(gap));
                used += width + gap;
            }
            Cell last = cells[cells.length - 1];
            line.append(last.paint().apply(SafeText.fit(last.text(), Math.max(NARROWEST_LAST, window - used))));
            lines.accept(last.text().isEmpty() ? line.toString().stripTrailing() : line.toString());
        }
        held.clear();
    }
}
