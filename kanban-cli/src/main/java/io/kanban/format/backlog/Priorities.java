package io.kanban.format.backlog;

import io.kanban.InvalidInputException;
import io.kanban.format.field.Numbers;
import org.jspecify.annotations.Nullable;

/** Reads one backlog's priorities. Most trackers number theirs from the most urgent, which is the reverse of ours. */
final class Priorities {
    /** The rank that trackers give to ordinary work, and that becomes our 0. */
    private static final int USUAL_RANK = 2;

    private static final int LAST_RANK = 9;

    private final Columns columns;
    private boolean ranks;

    Priorities(Columns columns) {
        this.columns = columns;
        // Todoist's API, unlike its CSV, counts upwards. A table with columns that only kanban has follows kanban.
        ranks = !(columns.has("content") && columns.has("projectid"))
                && Survey.ONLY_OURS.stream().noneMatch(columns::has);
    }

    /** Call it for every card before {@link #take}. */
    void meet(Card card) {
        Integer number = number(columns.text(card, Role.PRIORITY));
        ranks &= number == null || (number >= 0 && number <= LAST_RANK);
    }

    /** Takes the priority off the card. One that is not known stays there, and counts as 0. */
    int take(Card card, BacklogNotices notices) {
        Card.Cell rank = columns.first(card, Role.RANK);
        Card.Cell cell = rank != null ? rank : columns.first(card, Role.PRIORITY);
        if (cell == null) {
            return 0;
        }
        String text = CardValues.text(cell.value()).strip();
        Integer number = number(text);
        Integer priority = number == null ? Words.priority(text) : null;
        if (number != null && columns.isMapped(cell)) {
            priority = rank != null ? fromRank(number) : number;
        } else if (number != null) {
            notices.add(
                    ranks ? BacklogNotices.Kind.RANKS : BacklogNotices.Kind.SCORES,
                    cell.name().written());
            // Linear, whose issues have an identifier, writes 0 for none.
            priority = !ranks || (number == 0 && columns.has("identifier")) ? number : fromRank(number);
        }
        if (priority == null) {
            notices.add(BacklogNotices.Kind.PRIORITY, text);
            return 0;
        }
        card.remove(cell);
        return priority;
    }

    private static int fromRank(int rank) {
        return (int) Math.min(Integer.MAX_VALUE, (long) USUAL_RANK - rank);
    }

    private static @Nullable Integer number(String text) {
        if (text.isEmpty() || Character.isLetter(text.charAt(0))) {
            return null;
        }
        try {
            return Numbers.smallWhole("priority", text);
        } catch (InvalidInputException noNumber) {
            return null;
        }
    }
}
