package io.kanban.format.backlog;

import io.kanban.internal.files.Sha256;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives each card a key that is the same in every export of it, so that importing again adds nothing twice. */
final class CardKeys {
    private static final Pattern NUMBERED_URL = Pattern.compile(
            "https?://([^/]+)(?:/repos)?(?:/(.+?))??(?:/-)?/(?:issues|pulls?|merge_requests|work_items)/(\\d+)");
    private static final Pattern NUMBER = Pattern.compile("#?(\\d+)(?:\\.0+)?");

    /** A number as long as this is unique in its tool. A shorter one may just count the rows of one sheet. */
    private static final int UNIQUE_DIGITS = 9;

    private static final int LONGEST_SLUG = 40;

    private final Columns columns;
    private final Map<String, Integer> timesSeen = new HashMap<>();

    CardKeys(Columns columns) {
        this.columns = columns;
    }

    /** An id without what a person or a spreadsheet adds to a number: #12 and 12.0 are 12. */
    static String plain(String id) {
        Matcher number = NUMBER.matcher(id.strip());
        return number.matches() ? number.group(1) : id.strip();
    }

    /** The key of the file's next card. */
    String next(Card card) {
        Card.Cell cell = columns.first(card, Role.KEY);
        String written = columns.text(card, Role.KEY);
        String id = Words.isNothing(written) ? "" : plain(written);
        Matcher url = NUMBERED_URL.matcher(columns.text(card, Role.URL));
        boolean mapped = cell != null && columns.isMapped(cell);
        if (!id.isEmpty() && !Checks.isId(id)) {
            return id;
        }
        if (!mapped && card.get("uuid") != null) {
            return card.text("uuid");
        }
        if (!mapped && url.matches()) {
            return (url.group(2) != null ? url.group(2) : url.group(1)) + "#" + url.group(3);
        }
        if (!id.isEmpty() && (mapped || id.length() >= UNIQUE_DIGITS)) {
            return "#" + id;
        }
        String title = Normalizer.normalize(columns.text(card, Role.TITLE), Normalizer.Form.NFKC)
                .replaceAll("\\s+", " ")
                .toLowerCase(Locale.ROOT);
        String created = columns.text(card, Role.CREATED_AT);
        // Rows that a person has numbered get new numbers when one is put in, so only a tool's numbers are trusted.
        // A tool shows itself by a time of creation that is finer than a day.
        boolean numberedByTool = !id.isEmpty() && (created.contains(":") || created.matches("\\d{10,}"));
        String key = numberedByTool ? "#" + id + "-" + digest(created) : slug(title) + "-" + digest(title);
        int times = timesSeen.merge(key, 1, Integer::sum);
        return times == 1 ? key : key + "-" + times;
    }

    private static String slug(String title) {
        String start = title.substring(0, Math.min(title.length(), LONGEST_SLUG));
        String slug = start.replaceAll("[^\\p{L}\\p{N}]+", "-").replaceAll("^-|-$", "");
        return slug.isEmpty() ? "card" : slug;
    }

    private static String digest(String text) {
        return Sha256.hex(text.getBytes(StandardCharsets.UTF_8)).substring(0, 8);
    }
}
