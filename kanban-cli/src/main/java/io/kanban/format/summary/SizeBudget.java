package io.kanban.format.summary;

import java.util.List;
import java.util.Optional;

/** How much of each list and each text one rendering of a context may show. It remembers whether anything was cut. */
final class SizeBudget {
    /** A task's own body and payload are its instructions, so they get this many times the room of other texts. */
    private static final int OWN_SHARE = 4;

    private static final int LEAST_TITLE = 60;

    private final int entries;
    private final int chars;
    private boolean cut;

    SizeBudget(int entries, int chars) {
        this.entries = entries;
        this.chars = chars;
    }

    /** The start of a text, never ending in half a character. */
    static String head(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, most > 0 && Character.isHighSurrogate(text.charAt(most - 1)) ? most - 1 : most);
    }

    boolean hasCut() {
        return cut;
    }

    /** The end of a list that had {@code total} entries. */
    <T> List<T> latest(List<T> all, int total) {
        List<T> shown = all.subList(Math.max(0, all.size() - entries), all.size());
        cut |= shown.size() < total;
        return shown;
    }

    String own(String text) {
        return clip(text, text.length(), chars * OWN_SHARE);
    }

    String title(String text) {
        return clip(text, text.length(), Math.max(LEAST_TITLE, chars));
    }

    String text(String text) {
        return clip(text, text.length(), chars);
    }

    Optional<String> result(ContextDocument.Parent parent) {
        return parent.result().map(text -> clip(text, parent.resultLength(), chars));
    }

    Optional<String> payload(ContextDocument.Signal signal) {
        return signal.payload().map(text -> clip(text, signal.payloadLength(), chars));
    }

    /** For errors and logs, whose last lines say the most. */
    String ending(String text) {
        int start = text.length() - chars;
        if (start <= 0) {
            return text;
        }
        cut = true;
        int lead = chars / 4;
        start += lead;
        start += start < text.length() && Character.isLowSurrogate(text.charAt(start)) ? 1 : 0;
        String head = head(text, lead);
        return head + mark(start - head.length()) + text.substring(start);
    }

    private String clip(String text, int fullLength, int most) {
        String head = head(text, most);
        if (head.length() == fullLength) {
            return text;
        }
        cut = true;
        return head + mark(fullLength - head.length());
    }

    private static String mark(int left) {
        return "[… " + left + " characters cut]";
    }
}
