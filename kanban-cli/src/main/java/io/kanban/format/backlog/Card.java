package io.kanban.format.backlog;

import io.kanban.format.field.FieldSpellings;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One row of a backlog, under the file's own column names. A column that comes more than once has several values. */
public final class Card {
    private static final Pattern DECORATION =
            Pattern.compile("^(system|microsoft\\.vsts\\.\\w+)\\.|(\\(utc\\)|[?:.*])$");

    /** A column's name, as written and as it is compared. */
    public record Name(String written, String letters) {
        public static Name of(String written) {
            return new Name(
                    written.strip(),
                    DECORATION
                            .matcher(FieldSpellings.letters(Normalizer.normalize(written, Normalizer.Form.NFKC)))
                            .replaceAll(""));
        }
    }

    /** A column's values in this row. None of them is empty. */
    record Cell(Name name, List<Object> values) {
        Object value() {
            return values.size() == 1 ? values.get(0) : values;
        }
    }

    private final String place;
    private final Map<String, Cell> cells = new LinkedHashMap<>();

    public Card(String place) {
        this.place = place;
    }

    public Card add(String name, @Nullable Object value) {
        return add(Name.of(name), value);
    }

    /** An empty value is left out, but the card then has the column. */
    public Card add(Name name, @Nullable Object value) {
        Cell cell = cells.computeIfAbsent(name.letters(), unused -> new Cell(name, new ArrayList<>(1)));
        boolean empty = (value instanceof String text && text.isBlank())
                || List.of().equals(value)
                || Map.of().equals(value);
        if (value != null && !empty) {
            cell.values().add(value);
        }
        return this;
    }

    String place() {
        return place;
    }

    Collection<Cell> cells() {
        return cells.values();
    }

    boolean hasColumn(String letters) {
        return cells.containsKey(letters);
    }

    /** The column's cell, or null if it is missing or empty. */
    @Nullable
    Cell get(String letters) {
        Cell cell = cells.get(letters);
        return cell == null || cell.values().isEmpty() ? null : cell;
    }

    /** The column's text; empty if it has none. */
    String text(String letters) {
        Cell cell = get(letters);
        return cell == null ? "" : CardValues.text(cell.value());
    }

    /** Marks a cell as read. What is left at the end is kept with the task as it is. */
    void remove(Cell cell) {
        cells.remove(cell.name().letters());
    }
}
