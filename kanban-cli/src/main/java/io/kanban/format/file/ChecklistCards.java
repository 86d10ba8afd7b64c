package io.kanban.format.file;

import io.kanban.format.backlog.Card;
import io.kanban.format.backlog.CardReader;
import io.kanban.format.field.InputErrors;
import java.io.Reader;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Streams a Markdown checklist. Each box is a card, and the other lines that are indented below it are its body. */
final class ChecklistCards implements CardReader {
    static final Pattern ITEM =
            Pattern.compile("(?m)^(\\h*+)(?:(?:[-*+•]|\\d{1,9}[.)])\\h*+)?\\[([\\hxX/~✓✔-]?)](?![(\\[:])\\h*+(\\S.*)");

    private static final Pattern HEADING = Pattern.compile("#{1,6}\\h+(.*)");
    private static final Pattern BULLET = Pattern.compile("\\h*+([-*+•]|\\d{1,9}[.)])\\h+(?!\\[ ?]\\h*$)\\S.*");

    private final TextLines lines;
    private final Consumer<String> notices;
    private @Nullable String line;
    private String heading = "";
    private boolean inCode;
    private long bullets;
    private long firstBullet;

    ChecklistCards(Reader source, Consumer<String> notices) {
        this.lines = new TextLines(source);
        this.notices = notices;
        line = lines.next();
    }

    @Override
    public @Nullable Card next() {
        for (String text = line; text != null; text = advance()) {
            Matcher item = ITEM.matcher(text);
            if (!inCode && item.matches()) {
                return card(item);
            }
            noteFence(text);
            Matcher title = HEADING.matcher(text);
            if (!inCode && title.matches()) {
                heading = title.group(1).strip();
            } else if (!inCode && (BULLET.matcher(text).matches() || text.contains("[ ] ")) && bullets++ == 0) {
                firstBullet = lines.number();
            }
        }
        if (bullets > 0) {
            notices.accept("skipped " + InputErrors.count(bullets, "list item")
                    + " without a box at the start, from line " + firstBullet);
        }
        return null;
    }

    private Card card(Matcher item) {
        String status = switch (item.group(2)) {
            case "x", "X", "✓", "✔" -> "done";
            case "-", "~" -> "cancelled";
            default -> "todo";
        };
        return new Card("line " + lines.number())
                .add("title", item.group(3))
                .add("status", status)
                .add("heading", heading)
                .add("body", body(item.group(1).length()));
    }

    private String body(int indent) {
        StringBuilder body = new StringBuilder();
        for (String text = advance(); text != null && belongsBelow(text, indent); text = advance()) {
            noteFence(text);
            body.append(text).append('\n');
            if (body.length() > RowLimit.MAX_ROW_BYTES) {
                throw InputErrors.invalid(
                        "line " + lines.number() + ": the item is longer than the limit of 8 MiB", null);
            }
        }
        return body.toString().stripTrailing().stripIndent().strip();
    }

    private boolean belongsBelow(String text, int indent) {
        boolean indented = text.length() - text.stripLeading().length() > indent;
        return text.isBlank() || (indented && (inCode || !ITEM.matcher(text).matches()));
    }

    /** A fence that says that it holds Markdown, as a chat's answer does, is read like the text around it. */
    private void noteFence(String text) {
        String fence = text.strip();
        if (fence.startsWith("```") || fence.startsWith("~~~")) {
            inCode = !inCode && !fence.matches("...(md|markdown)");
        }
    }

    private @Nullable String advance() {
        line = lines.next();
        return line;
    }
}
