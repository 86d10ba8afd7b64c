package io.kanban.format.backlog;

import io.kanban.TaskStatus;
import io.kanban.internal.text.Checks;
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
    /** Some tools write the year 1 for a time that is not set. */
    private static final String NO_TIME = "0001-";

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
        TaskStatus stated = stated(word);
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
        if (!word.isEmpty()) {
            return orTriage(Words.status(category(card, columns)), word);
        }
        return finished.stream()
                .map(cell -> CardValues.text(cell.value()).strip())
                .filter(text -> !Words.isNo(text) && !Words.isNothing(text) && !text.startsWith(NO_TIME))
                .findFirst()
                .map(text -> orTriage(Words.status(text), text))
                .orElseGet(() -> byList(card, columns));
    }

    /** A status column may hold ticks. A number is not taken for one, since each tool gives 0 and 1 its own meaning. */
    private static @Nullable TaskStatus stated(String word) {
        if (Checks.isId(word)) {
            return null;
        }
        return Words.isYes(word) ? TaskStatus.DONE : Words.isNo(word) ? TaskStatus.TODO : Words.status(word);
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

    /** A date need not be readable to show that something has happened. */
    private static boolean isTickOrTime(Card.Cell cell) {
        String text = CardValues.text(cell.value());
        return isTick(cell) || (text.chars().filter(Character::isDigit).count() >= 4 && !text.startsWith(NO_TIME));
    }
}
