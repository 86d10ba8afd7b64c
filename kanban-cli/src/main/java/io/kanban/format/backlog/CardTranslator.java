package io.kanban.format.backlog;

import io.kanban.TaskStatus;
import io.kanban.format.backlog.BacklogNotices.Kind;
import io.kanban.format.field.Dates;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.JsonValues;
import io.kanban.format.field.RowField;
import io.kanban.format.json.Json;
import io.kanban.format.row.FileRow;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.text.Checks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns one card into a row with kanban's names. Each step takes its cells off the card, and the rest is kept. */
final class CardTranslator {
    /** What all the cards of one pass share. */
    record Pass(
            Columns columns,
            CardLinks links,
            Priorities priorities,
            Dates dates,
            Instant now,
            BacklogNotices notices) {}

    private final Pass pass;
    private final Columns columns;
    private final Card card;
    private final Map<RowField, @Nullable Object> values = new TreeMap<>();

    CardTranslator(Pass pass, Card card) {
        this.pass = pass;
        this.columns = pass.columns();
        this.card = card;
    }

    FileRow row(String key) {
        CardStatus status = CardStatus.of(card, columns);
        takeOurFields();
        takeKey(key);
        takeTitle(key);
        takeBody();
        takeLabels();
        takeParents(key);
        takeStatus(status);
        set(DefinitionField.PRIORITY, pass.priorities().take(card, pass.notices()));
        takeStartTime();
        Instant created = takeTime(RowField.CREATED_AT, columns.all(card, Role.CREATED_AT));
        takeTime(RowField.UPDATED_AT, columns.all(card, Role.UPDATED_AT));
        takeEnd(status.status());
        List<ImportRow.PastComment> comments =
                CardComments.take(card, columns, pass.dates(), created == null ? pass.now() : created);
        keepTheRest(comments);
        return new FileRow(card.place(), values, new ImportRow.History(List.of(), comments, List.of(), List.of()));
    }

    private void set(DefinitionField field, Object value) {
        values.put(RowField.of(field), value);
    }

    private void takeOurFields() {
        for (Card.Cell cell : List.copyOf(card.cells())) {
            RowField field = columns.fieldOf(cell);
            if (field == null && !columns.isMapped(cell)) {
                field = fieldByValue(cell);
            }
            if (field != null && !cell.values().isEmpty()) {
                boolean name = field.isOfKind(DefinitionField.Kind.NAME);
                values.put(field, name ? CardValues.text(cell.value()) : cell.value());
                card.remove(cell);
            }
        }
    }

    /** These two are ours only if their values are, since a tracker's workspace or review is something else. */
    private static @Nullable RowField fieldByValue(Card.Cell cell) {
        String name = cell.name().letters();
        if (name.equals("workspace") && cell.value().toString().matches("scratch|worktree(:.*)?")) {
            return RowField.of(DefinitionField.WORKSPACE);
        }
        boolean review = name.equals("review") && cell.value().toString().matches("(?i)true|false|yes|no|[xyn01]");
        return review ? RowField.of(DefinitionField.REVIEW) : null;
    }

    private void takeKey(String key) {
        set(DefinitionField.KEY, key);
        for (Card.Cell id : columns.all(card, Role.KEY)) {
            String plain = CardKeys.plain(CardValues.text(id.value()));
            if (key.equals(plain) || key.endsWith("#" + plain)) {
                card.remove(id);
            }
        }
    }

    /** A title that is longer than a line is cut, and stays on the card in full. */
    private void takeTitle(String key) {
        Card.Cell cell = columns.first(card, Role.TITLE);
        String text = columns.text(card, Role.TITLE);
        if (cell == null || text.isEmpty()) {
            if (key.startsWith("card-")) {
                throw InputErrors.invalid("the card has no title", "Give it one, or remove the row.");
            }
            pass.notices().add(Kind.UNTITLED, key);
            set(DefinitionField.TITLE, key);
            return;
        }
        String title = Checks.storable(
                Checks.text("title", text).lines().findFirst().orElseThrow().strip(), Checks.MAX_LINE_CHARS);
        set(DefinitionField.TITLE, title);
        if (title.equals(text)) {
            card.remove(cell);
        }
    }

    private void takeBody() {
        for (Card.Cell cell : columns.all(card, Role.BODY)) {
            String text = CardValues.text(cell.value());
            if (!text.isBlank()) {
                set(DefinitionField.BODY, text);
                // Rich text has links and pictures that its words leave out, so the original is kept too.
                if (cell.values().stream().noneMatch(value -> value instanceof Map)) {
                    card.remove(cell);
                }
                return;
            }
        }
    }

    private void takeLabels() {
        List<String> labels = new ArrayList<>();
        for (Card.Cell cell : columns.all(card, Role.LABELS)) {
            List<String> found = new ArrayList<>();
            for (Object value : cell.values()) {
                if (value instanceof String text) {
                    found.addAll(CardValues.split(cell.name().written(), text));
                } else {
                    CardValues.items(value)
                            .forEach(item -> found.add(CardValues.text(item).strip()));
                }
            }
            if (!found.removeIf(String::isEmpty)) {
                card.remove(cell);
            }
            labels.addAll(found);
        }
        set(DefinitionField.LABELS, labels);
    }

    private void takeParents(String key) {
        Map<String, Boolean> parents = pass.links().parents(card, key, pass.notices());
        values.put(
                RowField.AFTER, parents.keySet().stream().filter(parents::get).toList());
        values.put(
                RowField.AFTER_ANY,
                parents.keySet().stream()
                        .filter(parent -> !parents.getOrDefault(parent, true))
                        .toList());
    }

    private void takeStatus(CardStatus status) {
        // Todo is the default, and leaving it out lets a triage column decide.
        if (status.status() != TaskStatus.TODO) {
            values.put(RowField.STATUS, status.status().toString());
        }
        if (status.archived()) {
            values.put(RowField.ARCHIVED, true);
        }
        columns.all(card, Role.ARCHIVED).stream().filter(CardTranslator::isFlag).forEach(card::remove);
        Card.Cell cell = columns.first(card, Role.STATUS);
        if (status.unknown() != null) {
            pass.notices().add(Kind.STATUS, status.unknown());
        } else if (cell != null && Words.status(CardValues.text(cell.value())) != null) {
            card.remove(cell);
        }
    }

    /** Unlike the other times, this one decides when work starts, so a doubtful one is an error. */
    private void takeStartTime() {
        Card.Cell cell = columns.first(card, Role.NOT_BEFORE);
        if (cell != null) {
            set(DefinitionField.NOT_BEFORE, CardValues.respelled(cell.name().written(), cell.value()));
            card.remove(cell);
        }
    }

    private void takeEnd(TaskStatus status) {
        columns.all(card, Role.DONE).stream().filter(CardTranslator::isFlag).forEach(card::remove);
        if (status.isFinal()) {
            List<Card.Cell> times = new ArrayList<>(columns.all(card, Role.DONE));
            times.addAll(columns.all(card, Role.FINISHED_AT));
            takeTime(RowField.FINISHED_AT, times);
        }
    }

    private static boolean isFlag(Card.Cell cell) {
        String text = CardValues.text(cell.value());
        return Words.isYes(text) || Words.isNo(text);
    }

    private @Nullable Instant takeTime(RowField field, List<Card.Cell> cells) {
        for (Card.Cell cell : cells) {
            Instant time = CardValues.time(pass.dates(), cell.name().written(), cell.value());
            if (time != null) {
                values.put(field, Json.iso(time));
                card.remove(cell);
                return time;
            }
            pass.notices().add(Kind.TIME, cell.name().written());
        }
        return null;
    }

    /** A card that has a payload of its own must reach its worker unchanged, so its other cells become a comment. */
    private void keepTheRest(List<ImportRow.PastComment> comments) {
        Map<String, Object> rest = new LinkedHashMap<>();
        for (Card.Cell cell : card.cells()) {
            if (!cell.values().isEmpty() && !columns.isIgnored(cell)) {
                rest.put(cell.name().written(), cell.value());
                if (!columns.isMapped(cell)) {
                    pass.notices().add(Kind.KEPT, cell.name().written());
                }
            }
        }
        if (rest.isEmpty()) {
            return;
        }
        String json = Checks.text("what is kept of the other columns", JsonValues.compact(rest));
        if (values.putIfAbsent(RowField.of(DefinitionField.PAYLOAD), json) != null) {
            comments.add(new ImportRow.PastComment(CardComments.NO_AUTHOR, json, pass.now()));
        }
    }
}
