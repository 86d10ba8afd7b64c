package io.kanban.format.backlog;

import io.kanban.InvalidInputException;
import io.kanban.TaskStatus;
import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.RowField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells a backlog from a file of kanban's own rows, in which an unknown name is a mistake. Every sign of a backlog is
 * something that the reader of our own rows refuses, except a type such as "Bug". So a file of valid rows keeps its meaning.
 */
public final class Survey {
    private static final Set<String> COMMANDS = Set.of("command", "shell", "run", "verify", "setup", "cmd", "script");

    /** Names that no other tool is likely to use. */
    static final Set<String> ONLY_OURS = Set.of(("lane batch after afterany payload cwd notbefore maxattempts timeout"
                    + " timeoutseconds backoff backoffseconds")
            .split(" ", -1));

    private static final Set<String> OUR_STATUSES = Set.copyOf(Stream.concat(
                    Stream.of(TaskStatus.values()).map(TaskStatus::toString), Stream.of("to do", "to-do", "canceled"))
            .toList());
    private static final Pattern WORD = Pattern.compile("(?s).*[\\p{L}&&[^eE]].*");

    private final boolean table;
    private final ColumnMap map;
    private boolean ours;
    private boolean theirs;
    private boolean titled;

    private Survey(boolean table, ColumnMap map) {
        this.table = table;
        this.map = map;
        theirs = !map.isEmpty();
    }

    /**
     * Judges by the first cards. A table is a backlog unless it holds commands; JSON must show that it is another tool's.
     *
     * @param table whether the cards come from CSV
     */
    public static boolean isBacklog(CardReader cards, long most, boolean table, ColumnMap map) {
        Survey survey = new Survey(table, map);
        try {
            Card card = cards.header();
            for (long read = 0; card != null; read++) {
                for (Card.Cell cell : card.cells()) {
                    survey.look(card, cell);
                }
                card = read < most && !survey.ours ? cards.next() : null;
            }
        } catch (InvalidInputException malformed) {
            // Whichever reader is chosen meets the same fault, and reports it.
        }
        return survey.theirs && survey.titled && !survey.ours;
    }

    static boolean holdsCommand(Card.Name name, ColumnMap map) {
        String target = map.target(name.letters());
        return COMMANDS.contains(target == null ? name.letters() : target);
    }

    private void look(Card card, Card.Cell cell) {
        Card.Name name = cell.name();
        RowField field = FieldSpellings.find(name.written());
        ours |= holdsCommand(name, map) || (!table && map.isEmpty() && ONLY_OURS.contains(name.letters()));
        titled = titled || map.namesTask(name.written());
        if (field == null) {
            theirs |= (table && !name.written().startsWith(Backlog.UNNAMED)) || Role.isUsualName(name.letters());
        } else if (!cell.values().isEmpty()) {
            theirs |= hasTheirValue(card, field, cell.value());
        }
    }

    private boolean hasTheirValue(Card card, RowField field, Object value) {
        String text = CardValues.text(value).replace('\u00a0', ' ').strip().toLowerCase(Locale.ROOT);
        return switch (field.toString()) {
            case "status" -> !OUR_STATUSES.contains(text) && (table || Words.status(text) != null);
            case "priority" -> table && WORD.matcher(text).matches();
            case "id" -> WORD.matcher(text).matches() || text.startsWith("#");
            case "labels" -> value instanceof List<?> items && items.get(0) instanceof Map;
            case "type" -> Words.isIssueType(text) && !card.hasColumn("payload") && !card.hasColumn("version");
            default -> false;
        };
    }
}
