package io.kanban.internal.maintenance.search;

import io.kanban.internal.text.Checks;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prepares text for the search index, and turns a user's query into FTS5 expressions. Nothing that the user types is
 * taken as FTS5 syntax.
 */
final class SearchTerms {
    /** A zero-width space: the tokenizer splits at it, and a snippet drops it. */
    private static final String BREAK = "\u200B";

    /**
     * Marks belong to their word, since many scripts write vowels with them. Variation selectors are marks too, but only
     * choose a glyph.
     */
    static final String TOKENIZER = "unicode61 remove_diacritics 2 categories 'L* N* Co So Mn Mc' separators '"
            + IntStream.concat(IntStream.rangeClosed(0xFE00, 0xFE0F), IntStream.rangeClosed(0xE0100, 0xE01EF))
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining())
            + "'";

    private static final int MOST_QUERY_CHARS = 16_384;
    private static final int MOST_TERMS = 256;
    /** A phrase costs its number of words times their occurrences. */
    private static final int MOST_TERM_CHARS = 256;

    private static final Pattern ACCENTS = Pattern.compile("[\\u0300-\\u036F]");
    private static final Pattern TERM = Pattern.compile("\"([^\"]*)\"|[^\\s\\p{Z}\"]+");
    private static final Pattern SEARCHABLE = Pattern.compile("[\\p{L}\\p{N}\\p{Co}\\p{So}]");

    /** Scripts that are written without spaces, and symbols: each character is a word. */
    private static final Pattern STANDS_ALONE =
            Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}\\p{So}]");

    /** Words that must stand together. Unless they were quoted, the last may be the start of a longer word. */
    record Term(String text, boolean quoted) {}

    private SearchTerms() {}

    /** Whether {@link #TOKENIZER} takes the character for part of a word. */
    static boolean isInWord(int c) {
        return switch (Character.getType(c)) {
            case Character.NON_SPACING_MARK -> (c < 0xFE00 || c > 0xFE0F) && (c < 0xE0100 || c > 0xE01EF);
            case Character.COMBINING_SPACING_MARK,
                    Character.LETTER_NUMBER,
                    Character.OTHER_NUMBER,
                    Character.PRIVATE_USE,
                    Character.OTHER_SYMBOL -> true;
            default -> Character.isLetterOrDigit(c);
        };
    }

    /** A word without its case and accents. Only its start is kept, as normalising a run of marks is quadratic. */
    static String folded(String word) {
        String lower =
                word.substring(0, Math.min(word.length(), MOST_TERM_CHARS)).toLowerCase(Locale.ROOT);
        return isAscii(lower)
                ? lower
                : ACCENTS.matcher(Normalizer.normalize(lower, Normalizer.Form.NFD))
                        .replaceAll("");
    }

    /** Release 1 adds to the same index, so what is stored for a text must not change. */
    static String indexable(String text) {
        return isAscii(text) ? text : STANDS_ALONE.matcher(text).replaceAll(BREAK + "$0" + BREAK);
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }

    static String displayable(String snippet) {
        return snippet.replace(BREAK, "").replaceAll("\\s+", " ").strip();
    }

    /** The query's terms, each once and in the form of indexed text; none if it has no word. */
    static List<Term> terms(String query) {
        Set<Term> terms = new LinkedHashSet<>();
        Matcher term = TERM.matcher(
                Checks.atMost("the search", query, MOST_QUERY_CHARS).replace('\0', ' '));
        while (term.find()) {
            boolean quoted = term.group(1) != null;
            String text = indexable(quoted ? term.group(1) : term.group());
            for (int from = 0; from < text.length(); ) {
                int to = endOfPart(text, from);
                String part = text.substring(from, to);
                if (SEARCHABLE.matcher(part).find()) {
                    terms.add(new Term(part, quoted));
                }
                from = to;
            }
        }
        return List.copyOf(terms);
    }

    /**
     * Expressions that must all match, since FTS5 limits the size of one. An exact match is named beside the prefix, so
     * that it ranks higher.
     */
    static List<String> expressions(List<Term> terms) {
        List<String> expressions = new ArrayList<>();
        for (int from = 0; from < terms.size(); from += MOST_TERMS) {
            expressions.add(terms.subList(from, Math.min(terms.size(), from + MOST_TERMS)).stream()
                    .map(SearchTerms::expression)
                    .collect(Collectors.joining(" AND ")));
        }
        return expressions;
    }

    private static String expression(Term term) {
        String phrase = '"' + term.text() + '"';
        return term.quoted() ? phrase : "(" + phrase + " OR " + phrase + "*)";
    }

    /** A very long phrase is matched in parts, cut between words. */
    private static int endOfPart(String text, int from) {
        int end = from;
        while (end < text.length() && (end - from < MOST_TERM_CHARS || isInWord(text.codePointAt(end)))) {
            end = text.offsetByCodePoints(end, 1);
        }
        return end;
    }
}
