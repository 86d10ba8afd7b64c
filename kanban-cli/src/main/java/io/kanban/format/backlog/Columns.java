package io.kanban.format.backlog;

import io.kanban.InvalidInputException;
import io.kanban.format.Suggestions;
import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RowField;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each column of one backlog means. */
final class Columns {
    private static final int MOST = 10_000;

    /**
     * Our fields that keep their meaning in a backlog. The rest, such as type, commit and resources, are ordinary words
     * that trackers use for other things, so they count only when they are mapped.
     */
    private static final Set<String> TAKEN_AS_OURS =
            Set.of("lane batch payload result triage maxattempts timeout timeoutseconds backoff backoffseconds"
                    .split(" ", -1));

    /** The names whose misspelling would change how a task runs, or lose its text. */
    private static final List<String> GUARDED =
            List.of(("title body description lane status priority labels after batch"
                            + " payload command shell verify timeout backoff max_attempts not_before after_any timeout_seconds")
                    .split(" ", -1));

    private final ColumnMap map;
    private final Map<String, Card.Name> names = new LinkedHashMap<>();
    private final Map<Role, List<String>> byRole = new EnumMap<>(Role.class);
    private final Map<String, RowField> fields = new HashMap<>();

    Columns(ColumnMap map) {
        this.map = map;
    }

    /** Notes the card's columns. Call it for every card, and then {@link #settle}. */
    void meet(Card card) {
        for (Card.Cell cell : card.cells()) {
            if (names.putIfAbsent(cell.name().letters(), cell.name()) == null) {
                check(cell.name());
            }
        }
    }

    private void check(Card.Name name) {
        if (names.size() > MOST) {
            throw InputErrors.invalid("the file has more than the limit of 10,000 different columns", null);
        }
        String keep = "If it is a column of your own, give --map " + InputErrors.quoted(name.written() + "=keep") + ".";
        if (Survey.holdsCommand(name, map)) {
            throw InputErrors.invalid(
                    InputErrors.quoted(name.written()) + " is a command, but the file is otherwise a backlog",
                    "Commands go in a pipeline, or in rows that use only kanban's names. " + keep);
        }
        if (map.knows(name.written())) {
            return;
        }
        for (String field : GUARDED) {
            if (isNearMiss(name.letters(), FieldSpellings.letters(field))) {
                throw InputErrors.invalid(
                        "unknown column " + InputErrors.quoted(name.written()) + "; did you mean " + field + "?", keep);
            }
        }
    }

    /** One changed or added letter turns a short word into another word, as with lane and late, so that is no miss. */
    private static boolean isNearMiss(String typed, String field) {
        int distance = Suggestions.distance(typed, field);
        if (field.length() <= 5) {
            return distance == 1 && typed.chars().allMatch(letter -> field.indexOf(letter) >= 0);
        }
        return distance <= (field.length() >= 8 && typed.length() <= field.length() ? 2 : 1);
    }

    void settle() {
        for (ColumnMap.Entry entry : map.entries()) {
            if (!names.containsKey(entry.name().letters())) {
                throw missing(entry.name());
            }
        }
        for (Role role : Role.values()) {
            byRole.put(role, candidates(role));
        }
        // A card whose title is empty must not take its description for one. Only Title 1, Title 2 and so on take
        // turns.
        List<String> titles = namesOf(Role.TITLE);
        if (titles.isEmpty()) {
            throw InputErrors.invalid("no column holds a title", "Name one, like --map 'What=title'.");
        }
        String first = titles.get(0);
        titles.removeIf(name -> !name.equals(first) && !name.matches("title\\d"));
        namesOf(Role.BODY).removeAll(titles);
        names.keySet().forEach(this::findField);
    }

    private InvalidInputException missing(Card.Name name) {
        List<String> written = names.values().stream().map(Card.Name::written).toList();
        return InputErrors.invalid(
                "--map: the file has no column " + InputErrors.quoted(name.written())
                        + Suggestions.suggestion(name.written(), written),
                "Its columns are " + BacklogNotices.listed(written) + ".");
    }

    /** The columns that the user has mapped to the role come before those that have a usual name for it. */
    private List<String> candidates(Role role) {
        List<String> found = new ArrayList<>();
        for (ColumnMap.Entry entry : map.entries()) {
            if (roleOf(entry.target()) == role) {
                found.add(entry.name().letters());
            }
        }
        role.names().stream()
                .filter(name -> names.containsKey(name) && map.target(name) == null)
                .forEach(found::add);
        return found;
    }

    private static @Nullable Role roleOf(String target) {
        for (Role role : Role.values()) {
            if (role.toString().equals(target.equals("id") ? "key" : target)) {
                return role;
            }
        }
        return null;
    }

    private void findField(String letters) {
        String target = map.target(letters);
        if (target == null ? TAKEN_AS_OURS.contains(letters) : roleOf(target) == null) {
            RowField field = FieldSpellings.find(target == null ? letters : target);
            if (field != null && fields.containsValue(field)) {
                throw InputErrors.invalid("--map: two columns would be the " + field, "Map one of them to keep.");
            }
            if (field != null) {
                fields.put(letters, field);
            }
        }
    }

    /** The file's columns for the role, the best first. */
    List<String> namesOf(Role role) {
        return byRole.getOrDefault(role, List.of());
    }

    boolean has(String letters) {
        return names.containsKey(letters);
    }

    boolean isMapped(Card.Cell cell) {
        return map.target(cell.name().letters()) != null;
    }

    boolean isIgnored(Card.Cell cell) {
        return ColumnMap.IGNORE.equals(map.target(cell.name().letters()));
    }

    /** The field that takes the cell's value as it is, if any. */
    @Nullable
    RowField fieldOf(Card.Cell cell) {
        return fields.get(cell.name().letters());
    }

    /** The card's cells for the role that are not empty, the best first. */
    List<Card.Cell> all(Card card, Role role) {
        List<Card.Cell> cells = new ArrayList<>(1);
        for (String name : namesOf(role)) {
            Card.Cell cell = card.get(name);
            if (cell != null) {
                cells.add(cell);
            }
        }
        return cells;
    }

    Card.@Nullable Cell first(Card card, Role role) {
        List<Card.Cell> cells = all(card, role);
        return cells.isEmpty() ? null : cells.get(0);
    }

    /** The text of the card's best cell for the role; empty if it has none. */
    String text(Card card, Role role) {
        Card.Cell cell = first(card, role);
        return cell == null ? "" : CardValues.text(cell.value()).strip();
    }
}
