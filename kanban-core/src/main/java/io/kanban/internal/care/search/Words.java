package io.kanban.internal.care.search;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns people's text into what the index stores, and their queries into FTS5 expressions that hold no syntax. */
final class Words {
    /** A zero-width space: the tokenizer splits at it, and a snippet drops it. */
    private static final String BREAK = "\u200B";

    private static final int MOST_TERMS = 256;
    private static final int MOST_TERM_CHARS = 2_000;
    private static final Pattern TERM = Pattern.compile("\"([^\"]*)\"|[^\\s\\p{Z}\"]+");
    private static final Pattern SEARCHABLE = Pattern.compile("[\\p{L}\\p{N}\\p{Co}\\p{So}]");

    /** Scripts that are written without spaces, and symbols: each character is a word. */
    private static final Pattern STANDS_ALONE =
            Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}\\p{So}]");

    private Words() {}

    static String indexable(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return STANDS_ALONE.matcher(text).replaceAll(BREAK + "$0" + BREAK);
            }
        }
        return text;
    }

    static String displayable(String snippet) {
        return snippet.replace(BREAK, "").replaceAll("\\s+", " ").strip();
    }

    /**
     * Expressions that must all match, since FTS5 limits the size of one; none if the text has no word. An exact match
     * is named beside the prefix, so that it ranks higher.
     */
    static List<String> expressions(String query) {
        Set<String> terms = new LinkedHashSet<>();
        Matcher term = TERM.matcher(query.replace('\0', ' '));
        while (term.find()) {
            boolean quoted = term.group(1) != null;
            String text = quoted ? term.group(1) : term.group();
            for (int from = 0; from < text.length(); ) {
                int to = endOfPart(text, from);
                String part = text.substring(from, to);
                if (SEARCHABLE.matcher(part).find()) {
                    String phrase = '"' + indexable(part) + '"';
                    terms.add(quoted ? phrase : "(" + phrase + " OR " + phrase + "*)");
                }
                from = to;
            }
        }
        List<String> all = List.copyOf(terms);
        List<String> expressions = new ArrayList<>();
        for (int from = 0; from < all.size(); from += MOST_TERMS) {
            expressions.add(String.join(" AND ", all.subList(from, Math.min(all.size(), from + MOST_TERMS))));
        }
        return expressions;
    }

    /** A very long phrase is matched in parts, cut between words. */
    private static int endOfPart(String text, int from) {
        int end = Math.min(text.length(), from + MOST_TERM_CHARS);
        while (end < text.length()
                && (Character.isLetterOrDigit(text.charAt(end)) || Character.isSurrogate(text.charAt(end)))) {
            end++;
        }
        return end;
    }
}
