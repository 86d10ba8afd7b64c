package io.kanban.format.backlog;

import io.kanban.format.field.Dates;
import io.kanban.internal.spi.ImportRow.PastComment;
import io.kanban.internal.text.Checks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a card's comments: plain text, objects, or cells of the form TIME;AUTHOR;TEXT. */
final class CardComments {
    static final String NO_AUTHOR = "import";

    private static final Pattern STAMPED =
            Pattern.compile("(?s)(\\d[^;\\n]{4,40}:\\d\\d[^;\\n]{0,12});([^;\\n]*);(.*)");
    private static final List<String> TEXTS = List.of("text", "body", "description", "content", "comment", "note");
    private static final List<String> AUTHORS = List.of("author", "user", "memberCreator", "created_by", "by");
    private static final List<String> TIMES = List.of("created_at", "createdAt", "created", "date", "entry");

    private CardComments() {}

    /** Takes the comments off the card, oldest first. Those without a readable time get {@code usualTime}. */
    static List<PastComment> take(Card card, Columns columns, Dates dates, Instant usualTime) {
        List<PastComment> comments = new ArrayList<>();
        for (Card.Cell cell : columns.all(card, Role.COMMENTS)) {
            boolean whole = true;
            for (Object value : cell.values()) {
                for (Object item : CardValues.items(value)) {
                    PastComment comment = comment(item, dates, usualTime);
                    whole &= comment != null;
                    if (comment != null) {
                        comments.add(comment);
                    }
                }
            }
            if (whole) {
                card.remove(cell);
            }
        }
        comments.sort(Comparator.comparing(PastComment::at));
        return comments;
    }

    /** Null for what is no comment, such as the number of them. */
    private static @Nullable PastComment comment(@Nullable Object item, Dates dates, Instant usualTime) {
        String text = item instanceof String plain && !Checks.isId(plain) ? plain : "";
        String author = "";
        String time = "";
        Matcher stamped = STAMPED.matcher(text);
        if (item instanceof Map<?, ?> members) {
            text = CardValues.firstText(members, TEXTS);
            author = CardValues.firstText(members, AUTHORS);
            time = CardValues.firstText(members, TIMES);
        } else if (stamped.matches()) {
            time = stamped.group(1);
            author = stamped.group(2);
            text = stamped.group(3);
        }
        if (text.isBlank()) {
            return null;
        }
        Instant at = time.isEmpty() ? usualTime : CardValues.time(dates, "comment", time);
        return new PastComment(
                author.isBlank() ? NO_AUTHOR : Checks.name("a comment's author", author.strip()),
                Checks.text("a comment", at == null ? time + ": " + text : text),
                at == null ? usualTime : at);
    }
}
