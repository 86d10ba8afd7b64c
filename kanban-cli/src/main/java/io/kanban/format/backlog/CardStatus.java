package io.kanban.format.backlog;

import io.kanban.TaskStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A card's status, from whichever columns the file has for it.
 *
 * @param unknown the word that sent it to triage, if any
 */
record CardStatus(
        TaskStatus status, boolean archived, @Nullable String unknown) {
    static CardStatus of(Card card, Columns columns) {
        CardStatus found = named(card, columns);
        TaskStatus status = found.status;
        if (status == TaskStatus.DONE && Words.status(columns.text(card, Role.RESOLUTION)) == TaskStatus.CANCELLED) {
            status = TaskStatus.CANCELLED;
        }
        // Only a finished task can be archived, and a card that was put away unfinished is not to be worked on.
        boolean archived = columns.all(card, Role.ARCHIVED).stream().anyMatch(CardStatus::isTickOrTime);
        return archived && !status.isFinal()
                ? new CardStatus(TaskStatus.CANCELLED, true, null)
                : new CardStatus(status, archived, found.unknown);
    }

    private static CardStatus named(Card card, Columns columns) {
        String word = columns.text(card, Role.STATUS);
        TaskStatus stated =
                Words.isYes(word) ? TaskStatus.DONE : Words.isNo(word) ? TaskStatus.TODO : Words.status(word);
        List<Card.Cell> finished = columns.all(card, Role.DONE);
        if (stated != null && stated.isFinal()) {
            return known(stated);
        }
        // A card that was reopened may still have the time at which it was closed, so that yields to a status.
        if (finished.stream().anyMatch(stated == null ? CardStatus::isTickOrTime : CardStatus::isTick)) {
            return known(TaskStatus.DONE);
        }
        if (stated == TaskStatus.BLOCKED && word.equals("waiting") && columns.first(card, Role.NOT_BEFORE) != null) {
            return known(TaskStatus.TODO);
        }
        if (stated != null) {
            return known(stated);
        }
        return word.isEmpty() ? byList(card, columns) : orTriage(Words.status(category(card, columns)), word);
    }

    private static String category(Card card, Columns columns) {
        Card.Cell status = columns.first(card, Role.STATUS);
        return status != null && status.value() instanceof Map<?, ?> members
                ? CardValues.firstText(members, List.of("statusCategory", "type"))
                : columns.text(card, Role.CATEGORY);
    }

    /** Where a file says elsewhere what is finished, or has a status column, its lists may be mere topics. */
    private static CardStatus byList(Card card, Columns columns) {
        String list = columns.text(card, Role.LIST);
        TaskStatus status = Words.status(list);
        boolean mayBeTopic = !columns.namesOf(Role.STATUS).isEmpty()
                || columns.namesOf(Role.DONE).stream().anyMatch(name -> !name.equals("duecomplete"));
        return status == null && (list.isEmpty() || mayBeTopic) ? known(TaskStatus.TODO) : orTriage(status, list);
    }

    private static CardStatus orTriage(@Nullable TaskStatus status, String word) {
        return status == null ? new CardStatus(TaskStatus.TRIAGE, false, word) : known(status);
    }

    private static CardStatus known(TaskStatus status) {
        return new CardStatus(status, false, null);
    }

    private static boolean isTick(Card.Cell cell) {
        return Words.isYes(CardValues.text(cell.value()));
    }

    /** A date need not be readable to show that something has happened. The year 1 is some tools' way to write none. */
    static boolean isTickOrTime(Card.Cell cell) {
        String text = CardValues.text(cell.value());
        return isTick(cell) || (text.chars().filter(Character::isDigit).count() >= 4 && !text.startsWith("0001-"));
    }
}
