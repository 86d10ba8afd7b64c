package io.kanban.format.text;

import io.kanban.TaskStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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
    private static final String SPACES = " ".repeat(WIDEST_ALIGNED + 2);
    private static final UnaryOperator<String> UNPAINTED = UnaryOperator.identity();

    /** A cell in colour, such as {@code new Cell(text, style::red)}. */
    public record Cell(String text, UnaryOperator<String> paint) {}

    private record Escaped(UnaryOperator<String> paint, String text, int width) {}

    private final Consumer<String> lines;
    private final int window;
    private final int[] widths;
    private final List<Escaped[]> held = new ArrayList<>();
    private final Map<TaskStatus, Cell> statusCells = new EnumMap<>(TaskStatus.class);
    private final StringBuilder line = new StringBuilder();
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

    private Escaped[] measured(Object[] values) {
        Escaped[] cells = new Escaped[widths.length];
        for (int i = 0; i < cells.length; i++) {
            Cell cell = cell(values[i]);
            String text = SafeText.line(cell.text());
            cells[i] = new Escaped(cell.paint(), text, SafeText.width(text));
            widths[i] = Math.max(widths[i], Math.min(WIDEST_ALIGNED, cells[i].width()));
        }
        return cells;
    }

    private Cell cell(Object value) {
        if (value instanceof TaskStatus status) {
            return statusCells.computeIfAbsent(
                    status, first -> new Cell(first.toString(), text -> style.status(first, text)));
        }
        return value instanceof Cell cell ? cell : new Cell(value.toString(), UNPAINTED);
    }

    private void printHeld() {
        for (Escaped[] cells : held) {
            line.setLength(0);
            int used = 0;
            for (int i = 0; i < cells.length - 1; i++) {
                int gap = Math.max(0, widths[i] - cells[i].width()) + 2;
                line.append(cells[i].paint().apply(cells[i].text())).append(SPACES, 0, gap);
                used += cells[i].width() + gap;
            }
            Escaped last = cells[cells.length - 1];
            int room = Math.max(NARROWEST_LAST, window - used);
            line.append(last.paint().apply(last.width() <= room ? last.text() : SafeText.fit(last.text(), room)));
            lines.accept(last.text().isEmpty() ? line.toString().stripTrailing() : line.toString());
        }
        held.clear();
    }
}
