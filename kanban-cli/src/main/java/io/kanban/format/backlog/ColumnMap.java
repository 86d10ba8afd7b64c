package io.kanban.format.backlog;

import io.kanban.InvalidInputException;
import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RowField;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the user has said that a file's columns mean, with {@code --map 'Their name=field'}. */
public final class ColumnMap {
    public static final ColumnMap NONE = new ColumnMap(Map.of());

    static final String KEEP = "keep";
    static final String IGNORE = "ignore";

    private static final int MOST = 1_000;
    private static final List<String> OTHER_TARGETS = List.of("rank", "done", "blocks", "comments", KEEP, IGNORE);

    record Entry(Card.Name name, String target) {}

    private final Map<String, Entry> byLetters;

    private ColumnMap(Map<String, Entry> byLetters) {
        this.byLetters = byLetters;
    }

    public static ColumnMap parse(List<String> pairs) {
        if (pairs.size() > MOST) {
            throw InputErrors.invalid("--map may be given at most 1,000 times", null);
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (String pair : pairs) {
            int equals = pair.lastIndexOf('=');
            if (equals < 1) {
                throw InputErrors.badValue("--map", pair, "is not NAME=FIELD", "Write it like --map 'Owner=lane'.");
            }
            Card.Name name = Card.Name.of(pair.substring(0, equals));
            if (entries.put(name.letters(), new Entry(name, parseTarget(pair.substring(equals + 1)))) != null) {
                throw InputErrors.badValue("--map", name.written(), "is given twice", null);
            }
        }
        return new ColumnMap(entries);
    }

    private static String parseTarget(String given) {
        String letters = FieldSpellings.letters(given);
        RowField field = FieldSpellings.find(given);
        if (field != null || OTHER_TARGETS.contains(letters)) {
            return field == null ? letters : field.toString();
        }
        List<String> targets = Stream.concat(RowField.ALL.stream().map(RowField::toString), OTHER_TARGETS.stream())
                .toList();
        throw InputErrors.at("--map", FieldSpellings.unknownName("field", given, targets));
    }

    /** The error for a name in a file of kanban's own rows; {@code noun} is "field" or "column". */
    public static InvalidInputException unknown(String noun, String name) {
        InvalidInputException error = FieldSpellings.unknown(noun, name, RowField.ALL);
        return InputErrors.invalid(
                String.valueOf(error.getMessage()),
                error.hint().orElse("") + " `import --map 'NAME=FIELD'` renames one, and 'NAME=ignore' leaves it out.");
    }

    public boolean isEmpty() {
        return byLetters.isEmpty();
    }

    Iterable<Entry> entries() {
        return byLetters.values();
    }

    /** What the column is mapped to, or null if it is not mapped. */
    @Nullable
    String target(String letters) {
        Entry entry = byLetters.get(letters);
        return entry == null ? null : entry.target();
    }

    /** The name under which a file of kanban's own rows is to read the column; null if it is to be left out. */
    public @Nullable String rename(String name) {
        String target = isEmpty() ? null : target(Card.Name.of(name).letters());
        if (target == null) {
            return name;
        }
        if (!target.equals(IGNORE) && OTHER_TARGETS.contains(target)) {
            throw InputErrors.invalid(
                    "--map: in a file that holds commands, " + InputErrors.quoted(name) + " cannot be mapped to "
                            + target,
                    "Map it to a field, such as body, or to ignore.");
        }
        return target.equals(IGNORE) ? null : target;
    }

    /** Whether the column has a meaning, by the user's word or by its name. */
    boolean knows(String name) {
        String letters = Card.Name.of(name).letters();
        return byLetters.containsKey(letters) || Role.isUsualName(letters) || FieldSpellings.find(name) != null;
    }

    /** Whether the column can give a task its title. */
    public boolean namesTask(String name) {
        String letters = Card.Name.of(name).letters();
        String target = target(letters);
        RowField field = FieldSpellings.find(target == null ? name : target);
        return (field != null && field.namesTask())
                || (target == null && Role.TITLE.names().contains(letters));
    }
}
