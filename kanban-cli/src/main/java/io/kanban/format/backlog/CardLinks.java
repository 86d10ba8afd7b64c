package io.kanban.format.backlog;

import io.kanban.TaskStatus;
import io.kanban.format.field.InputErrors;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Knows every card's key, and finds the cards that one waits for, whether they are named by id or by title. */
final class CardLinks {
    private static final int MOST_LINKS = 1_000_000;
    private static final List<String> BLOCKING = List.of("", "blocks", "blocked_by", "depends_on");
    private static final List<String> ID_MEMBERS = List.of("depends_on_id", "key", "identifier", "number", "gid", "id");

    /** A card or a task that can be waited for. One that was given up would have its dependants skipped. */
    private record Target(String key, boolean givenUp) {
        Target(String key, TaskStatus status) {
            this(key, status.isFinal() && status != TaskStatus.DONE);
        }
    }

    private record Blocker(Target blocker, String blocked) {}

    private final Columns columns;
    private final CardKeys newKeys;
    private final Function<String, Optional<TaskStatus>> board;
    private final List<String> keys = new ArrayList<>();
    private final Map<String, Target> byId = new HashMap<>();
    private final Map<String, Optional<Target>> byTitle = new HashMap<>();
    private final Map<String, Optional<Target>> onBoard = new HashMap<>();
    private final List<Blocker> blockers = new ArrayList<>();
    private final Map<String, List<Target>> blockersByKey = new HashMap<>();
    private final boolean hasLinks;

    CardLinks(Columns columns, Function<String, Optional<TaskStatus>> board) {
        this.columns = columns;
        this.board = board;
        newKeys = new CardKeys(columns);
        hasLinks = List.of(Role.AFTER, Role.AFTER_ANY, Role.BLOCKS).stream()
                .anyMatch(role -> !columns.namesOf(role).isEmpty());
    }

    /** Notes the file's next card. Call it for every card, and then {@link #settle}. */
    void meet(Card card) {
        String key = newKeys.next(card);
        keys.add(key);
        if (!hasLinks) {
            return;
        }
        Target target = new Target(key, CardStatus.of(card, columns).status());
        byId.put(key, target);
        // A card's best id outranks another card's lesser one, such as a number in the tool's database.
        List<Card.Cell> ids = columns.all(card, Role.KEY);
        ids.forEach(id -> byId.putIfAbsent(CardKeys.plain(CardValues.text(id.value())), target));
        if (!ids.isEmpty()) {
            byId.put(CardKeys.plain(CardValues.text(ids.get(0).value())), target);
        }
        // A title that two cards share names neither.
        byTitle.merge(lowerCase(columns.text(card, Role.TITLE)), Optional.of(target), (one, other) -> Optional.empty());
        for (Card.Cell cell : columns.all(card, Role.BLOCKS)) {
            for (Object value : cell.values()) {
                CardValues.items(value).forEach(item -> blockers.add(new Blocker(target, nameIn(item))));
            }
        }
        if (blockers.size() > MOST_LINKS) {
            throw InputErrors.invalid("the file has more than the limit of 1,000,000 links", "Split it.");
        }
    }

    void settle() {
        for (Blocker link : blockers) {
            for (String name : names("blocks", link.blocked())) {
                Target blocked = inFile(name);
                if (blocked != null) {
                    blockersByKey
                            .computeIfAbsent(blocked.key(), unused -> new ArrayList<>())
                            .add(link.blocker());
                }
            }
        }
        blockers.clear();
    }

    String keyOf(int row) {
        return keys.get(row);
    }

    /** The keys of the card's parents, and whether each must succeed. A cell that says more stays on the card. */
    Map<String, Boolean> parents(Card card, String key, BacklogNotices notices) {
        Map<String, Boolean> parents = new LinkedHashMap<>();
        blockersByKey.getOrDefault(key, List.of()).forEach(target -> parents.put(target.key(), !target.givenUp()));
        for (Role role : List.of(Role.AFTER_ANY, Role.AFTER)) {
            for (Card.Cell cell : columns.all(card, role)) {
                boolean whole = true;
                for (String name : names(cell)) {
                    Target target = name.isEmpty() ? null : find(cell, name, notices);
                    whole &= target != null && inFile(name) != null;
                    if (target != null) {
                        parents.put(target.key(), role == Role.AFTER && !target.givenUp());
                    }
                }
                if (whole) {
                    card.remove(cell);
                }
            }
        }
        for (Card.Cell cell : columns.all(card, Role.BLOCKS)) {
            if (names(cell).stream().allMatch(name -> inFile(name) != null)) {
                card.remove(cell);
            }
        }
        parents.remove(key);
        return parents;
    }

    private @Nullable Target find(Card.Cell cell, String name, BacklogNotices notices) {
        Target target = inFile(name);
        if (target != null) {
            return target;
        }
        // Our own column keeps its rule, under which a parent that is nowhere is an error.
        if (cell.name().letters().startsWith("after")
                && !(Checks.isId(name) && !columns.namesOf(Role.KEY).isEmpty())) {
            return new Target(name, false);
        }
        // The answer is remembered, because each pass must give the same rows, and later ones hold the board's lock.
        Optional<Target> earlier = onBoard.computeIfAbsent(
                name,
                key -> Checks.isId(key) || key.length() > Checks.MAX_NAME_CHARS
                        ? Optional.empty()
                        : board.apply(key).map(status -> new Target(key, status)));
        if (earlier.isEmpty()) {
            notices.add(BacklogNotices.Kind.PARENT, name);
        }
        return earlier.orElse(null);
    }

    private @Nullable Target inFile(String name) {
        Target target = byId.get(CardKeys.plain(name));
        return target != null || name.isEmpty()
                ? target
                : byTitle.getOrDefault(lowerCase(name), Optional.empty()).orElse(null);
    }

    /** The cards that a cell names. A link of another kind gives an empty name. */
    private List<String> names(Card.Cell cell) {
        List<String> names = new ArrayList<>();
        for (Object value : cell.values()) {
            CardValues.items(value)
                    .forEach(item -> names.addAll(names(cell.name().written(), nameIn(item))));
        }
        return names;
    }

    /** A title may hold commas, so the whole text is tried before it is split. */
    private List<String> names(String column, String text) {
        if (text.isEmpty() || inFile(text) != null) {
            return List.of(text);
        }
        if (Words.isNothing(text)) {
            return List.of();
        }
        return CardValues.split(column, text.matches("[#\\d ]+") ? text.replace(' ', ',') : text);
    }

    private static String nameIn(@Nullable Object item) {
        if (!(item instanceof Map<?, ?> link)) {
            return CardValues.text(item).strip();
        }
        if (link.containsKey("outwardIssue")
                || !BLOCKING.contains(lowerCase(CardValues.firstText(link, List.of("dependency_type", "type"))))) {
            return "";
        }
        return CardValues.firstText(link.get("inwardIssue") instanceof Map<?, ?> issue ? issue : link, ID_MEMBERS);
    }

    private static String lowerCase(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }
}
