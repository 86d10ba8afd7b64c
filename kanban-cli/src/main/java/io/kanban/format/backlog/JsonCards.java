package io.kanban.format.backlog;

import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.InputErrors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the cards in a JSON object. It is one card, or it wraps a list of them, as an API's answer does. */
public final class JsonCards {
    private static final Set<String> LISTS = Set.of(
            "issues",
            "cards",
            "tasks",
            "items",
            "todos",
            "stories",
            "userStories",
            "data",
            "nodes",
            "results",
            "value");

    /** How many objects deep a list of cards may lie. */
    public static final int DEEPEST_WRAPPER = 3;

    private JsonCards() {}

    /** Whether the object is a page or a board, and not a card. */
    public static boolean isWrapper(Map<?, ?> object, ColumnMap map) {
        return !lists(object, map).isEmpty();
    }

    /** Whether the cards need this item of the wrapper's list called {@code name}, as a board's cards need its lists. */
    public static boolean describesCards(String name, Map<?, ?> item) {
        return name.equals("lists") || name.equals("checklists") || (name.equals("actions") && isComment(item));
    }

    public static Iterator<Card> in(Map<?, ?> object, String place, ColumnMap map) {
        Map<List<String>, List<?>> lists = lists(object, map);
        return lists.isEmpty()
                ? List.of(card(object, place)).iterator()
                : cards(
                        object,
                        place,
                        lists.getOrDefault(onlyPath(lists, place), List.of()).iterator());
    }

    /** The cards of a wrapper whose list was left out. {@code items} reads that list, given the names that lead to it. */
    public static Iterator<Card> in(
            Map<?, ?> wrapper, String place, ColumnMap map, Function<List<String>, Iterator<?>> items) {
        return cards(wrapper, place, items.apply(onlyPath(lists(wrapper, map), place)));
    }

    private static List<String> onlyPath(Map<List<String>, List<?>> lists, String place) {
        if (lists.size() > 1) {
            List<String> paths =
                    lists.keySet().stream().map(path -> String.join(".", path)).toList();
            throw InputErrors.invalid(
                    place + ": the object holds several lists of cards: " + BacklogNotices.listed(paths),
                    "Choose one, like: jq ." + paths.get(0) + " FILE | kanban import -");
        }
        return lists.keySet().iterator().next();
    }

    private static Iterator<Card> cards(Map<?, ?> wrapper, String place, Iterator<?> items) {
        BoardExport board = new BoardExport(wrapper);
        return new Iterator<>() {
            private int number;

            @Override
            public boolean hasNext() {
                return items.hasNext();
            }

            @Override
            public Card next() {
                String where = place + ", item " + ++number;
                if (!(items.next() instanceof Map<?, ?> item)) {
                    throw InputErrors.invalid(where + ": a card must be a JSON object", null);
                }
                return card(board.completed(item), where);
            }
        };
    }

    private static Map<List<String>, List<?>> lists(Map<?, ?> object, ColumnMap map) {
        Map<List<String>, List<?>> found = new LinkedHashMap<>();
        if (object.get("cards") instanceof List<?> cards && object.containsKey("lists")) {
            found.put(List.of("cards"), cards);
        } else {
            collect(object, List.of(), map, found);
        }
        return found;
    }

    private static void collect(Map<?, ?> object, List<String> path, ColumnMap map, Map<List<String>, List<?>> found) {
        if (path.size() >= DEEPEST_WRAPPER || object.containsKey("fields") || isOurs(object) || isCard(object, map)) {
            return;
        }
        object.forEach((name, value) -> {
            List<String> longer = Stream.concat(path.stream(), Stream.of(String.valueOf(name)))
                    .toList();
            if (value instanceof List<?> items && LISTS.contains(String.valueOf(name))) {
                found.put(longer, items);
            } else if (value instanceof Map<?, ?> inner) {
                collect(inner, longer, map, found);
            }
        });
    }

    private static boolean isComment(Map<?, ?> action) {
        return "commentCard".equals(action.get("type"));
    }

    /** A list inside one of our own rows, as in its payload, is never a list of cards. */
    private static boolean isOurs(Map<?, ?> object) {
        return object.keySet().stream()
                .map(name -> FieldSpellings.find(String.valueOf(name)))
                .anyMatch(field -> field != null && field.namesTask());
    }

    /** A project may have a name and a description too, but then it has no status, as a card would. */
    private static boolean isCard(Map<?, ?> object, ColumnMap map) {
        boolean stated = object.containsKey("status") || object.containsKey("state") || object.containsKey("completed");
        return object.entrySet().stream()
                .anyMatch(member -> member.getValue() instanceof String
                        && map.namesTask(String.valueOf(member.getKey()))
                        && (stated || !Set.of("name", "description").contains(String.valueOf(member.getKey()))));
    }

    private static Card card(Map<?, ?> object, String place) {
        Card card = new Card(place);
        object.forEach((name, value) -> {
            if (name.equals("fields") && value instanceof Map<?, ?> fields) {
                fields.forEach((inner, its) -> card.add(String.valueOf(inner), its));
            } else {
                card.add(String.valueOf(name), value);
            }
        });
        return card;
    }

    /** A whole board's export keeps its lists, comments and checklists beside the cards, which refer to them by id. */
    private static final class BoardExport {
        private final Map<Object, Map<?, ?>> lists = new HashMap<>();
        private final Map<Object, List<Object>> comments = new HashMap<>();
        private final Map<Object, List<Object>> checklists = new HashMap<>();

        BoardExport(Map<?, ?> export) {
            objects(export, "lists").forEach(list -> lists.put(CardValues.firstText(list, List.of("id", "_id")), list));
            objects(export, "checklists").forEach(list -> add(checklists, list.get("idCard") + "", list));
            for (Map<?, ?> action : objects(export, "actions")) {
                if (isComment(action)
                        && action.get("data") instanceof Map<?, ?> data
                        && data.get("card") instanceof Map<?, ?> card) {
                    Map<Object, Object> comment = new HashMap<>(action);
                    comment.put("text", CardValues.text(data.get("text")));
                    add(comments, card.get("id") + "", comment);
                }
            }
        }

        Map<?, ?> completed(Map<?, ?> card) {
            Map<?, ?> list = lists.get(CardValues.firstText(card, List.of("idList", "listId")));
            if (list == null) {
                return card;
            }
            Map<Object, Object> whole = new LinkedHashMap<>(card);
            whole.put("list", CardValues.text(list));
            // On a board, closed means put away, and not finished.
            if (Boolean.TRUE.equals(whole.remove("closed")) || Boolean.TRUE.equals(list.get("closed"))) {
                whole.put("archived", true);
            }
            whole.putIfAbsent("comments", comments.getOrDefault(card.get("id") + "", List.of()));
            whole.merge(
                    "checklists",
                    checklists.getOrDefault(card.get("id") + "", List.of()),
                    (own, beside) -> List.of().equals(own) ? beside : own);
            return whole;
        }

        private static List<Map<?, ?>> objects(Map<?, ?> export, String name) {
            List<Map<?, ?>> objects = new ArrayList<>();
            if (export.get(name) instanceof List<?> items) {
                items.stream().filter(Map.class::isInstance).forEach(item -> objects.add((Map<?, ?>) item));
            }
            return objects;
        }

        private static void add(Map<Object, List<Object>> byCard, String card, Object value) {
            byCard.computeIfAbsent(card, unused -> new ArrayList<>()).add(value);
        }
    }
}
