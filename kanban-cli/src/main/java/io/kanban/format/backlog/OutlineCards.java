package io.kanban.format.backlog;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table in which only some rows are cards, as Todoist writes it. Its type column says whether a row is a task,
 * a note on the task above, a section for the tasks below, or a setting.
 */
public final class OutlineCards implements CardReader {
    private static final Set<String> NOT_CARDS = Set.of("note", "section", "meta");
    private static final Pattern LABEL = Pattern.compile("(?<= @)\\S+");

    private final CardReader rows;
    private @Nullable Card waiting;
    private String section = "";

    public OutlineCards(CardReader rows) {
        this.rows = rows;
    }

    @Override
    public @Nullable Card next() {
        for (Card row = rows.next(); row != null; row = rows.next()) {
            if (!(row.hasColumn("type") && row.hasColumn("content") && row.hasColumn("indent"))) {
                return row;
            }
            String type = row.text("type").toLowerCase(Locale.ROOT);
            Card above = waiting;
            if (type.equals("section")) {
                section = row.text("content");
            } else if (type.equals("note") && above != null) {
                above.add("comments", row.text("content"));
            } else if (!NOT_CARDS.contains(type)) {
                waiting = labelled(row.add("in section", section));
                if (above != null) {
                    return above;
                }
            }
        }
        Card last = waiting;
        waiting = null;
        return last;
    }

    @Override
    public Card header() {
        return rows.header();
    }

    private static Card labelled(Card task) {
        LABEL.matcher(task.text("content")).results().forEach(label -> task.add("labels", label.group()));
        return task;
    }
}
