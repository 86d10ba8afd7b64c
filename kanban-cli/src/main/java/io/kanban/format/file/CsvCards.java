package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.backlog.Backlog;
import io.kanban.format.backlog.Card;
import io.kanban.format.backlog.CardReader;
import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.field.InputErrors;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a table as cards, under whatever names its header gives. */
final class CsvCards implements CardReader {
    private final CsvTable table;
    private final ColumnMap map;
    private final List<Card.Name> names = new ArrayList<>();
    private boolean titleFirst;

    CsvCards(CsvTable table, ColumnMap map) {
        this.table = table;
        this.map = map;
    }

    @Override
    public @Nullable Card next() {
        try {
            if (names.isEmpty()) {
                header();
            }
            List<String> cells = table.next(titleFirst);
            while (cells != null && isUnused(cells)) {
                cells = table.next(titleFirst);
            }
            return cells == null ? null : card(cells);
        } catch (InvalidInputException e) {
            throw InputErrors.at("line " + table.line(), e);
        }
    }

    @Override
    public Card header() {
        names.clear();
        for (String name : table.header()) {
            names.add(Card.Name.of(name.isBlank() ? Backlog.UNNAMED + (names.size() + 1) : name));
        }
        titleFirst = holdsTitle(0);
        return card(List.of());
    }

    /** A sheet often has its rows numbered, and its boxes put in, further down than it has been filled. */
    private boolean isUnused(List<String> cells) {
        List<String> filled = cells.stream()
                .filter(cell -> !cell.isBlank() && !cell.equals("FALSE"))
                .toList();
        return filled.isEmpty()
                || (filled.size() == 1 && Checks.isId(filled.get(0)) && !holdsTitle(cells.indexOf(filled.get(0))));
    }

    private boolean holdsTitle(int column) {
        return column < names.size() && map.namesTask(names.get(column).written());
    }

    private Card card(List<String> cells) {
        Card card = new Card("line " + table.line());
        for (int i = 0; i < Math.max(cells.size(), names.size()); i++) {
            String cell = i < cells.size() ? cells.get(i) : "";
            // A cell past the last named column most often comes from a separator that was not quoted.
            if (i >= table.namedWidth() && !cell.isBlank()) {
                throw CsvTable.unnamedCell(i, cell);
            }
            if (i < table.namedWidth()) {
                card.add(
                        names.get(i),
                        FormulaGuard.remove(cell).replace("\r\n", "\n").replace('\r', '\n'));
            }
        }
        return card;
    }
}
