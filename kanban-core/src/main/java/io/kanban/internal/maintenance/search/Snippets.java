package io.kanban.internal.maintenance.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Picks the few words of a task's text that best show why it matched a query. FTS5 has {@code snippet()} for this, but
 * its time grows with the square of the number of matches, and this reads the text only once.
 */
final class Snippets {
    private static final int WORDS = 16;
    private static final int MOST_CHARS = 480;
    private static final int MOST_LEADING_CHARS = 160;

    private final Set<String> words = new HashSet<>();
    private final Set<String> prefixes = new HashSet<>();
    private final Set<Integer> prefixLengths = new TreeSet<>();
    /** Neighbours in a phrase, joined by a space. They make the phrase outrank its scattered words. */
    private final Set<String> pairs = new HashSet<>();

    private record Span(int start, int end) {}

    /** A word or a pair of the query, met at the text's word of this number. */
    private record Match(String wanted, int number, int start) {}

    /** The words from the one that starts at {@code first} to the one that starts at {@code last}. */
    private record Passage(String text, int first, int last, int score) {}

    Snippets(List<SearchTerms.Term> terms) {
        for (SearchTerms.Term term : terms) {
            String text = term.text();
            String previous = null;
            for (Span span = wordFrom(text, 0); span != null; span = wordFrom(text, span.end())) {
                String word = SearchTerms.folded(text.substring(span.start(), span.end()));
                words.add(word);
                if (previous != null) {
                    pairs.add(previous + " " + word);
                }
                previous = word;
            }
            if (previous != null && !term.quoted()) {
                prefixes.add(previous);
                prefixLengths.add(previous.length());
            }
        }
    }

    /** From the first of the indexed texts that has the most of the query in one place. */
    Optional<String> of(String... texts) {
        Passage best = new Passage("", 0, 0, 0);
        for (String text : texts) {
            best = improved(best, text);
        }
        return best.score() == 0 ? Optional.empty() : Optional.of(cut(best));
    }

    private Passage improved(Passage soFar, String text) {
        Passage best = soFar;
        Deque<Match> window = new ArrayDeque<>();
        Map<String, Integer> counts = new HashMap<>();
        String previous = null;
        int number = 0;
        for (Span span = wordFrom(text, 0);
                span != null && best.score() < words.size() + pairs.size();
                span = wordFrom(text, span.end()), number++) {
            String word = wanted(SearchTerms.folded(text.substring(span.start(), span.end())));
            if (word != null) {
                String pair = previous + " " + word;
                for (String met : previous != null && pairs.contains(pair) ? List.of(word, pair) : List.of(word)) {
                    window.add(new Match(met, number, span.start()));
                    counts.merge(met, 1, Integer::sum);
                }
                while (window.element().number() <= number - WORDS) {
                    counts.computeIfPresent(window.remove().wanted(), (met, count) -> count == 1 ? null : count - 1);
                }
                if (counts.size() > best.score()) {
                    best = new Passage(text, window.element().start(), span.start(), counts.size());
                }
            }
            previous = word;
        }
        return best;
    }

    /** The query's word that this one matches. */
    private @Nullable String wanted(String word) {
        if (words.contains(word)) {
            return word;
        }
        for (int length : prefixLengths) {
            if (length >= word.length()) {
                break;
            }
            if (prefixes.contains(word.substring(0, length))) {
                return word.substring(0, length);
            }
        }
        return null;
    }

    /** The passage, widened evenly on both sides. */
    private static String cut(Passage passage) {
        String text = passage.text();
        int from = wholeCharacter(text, Math.max(0, passage.first() - MOST_LEADING_CHARS));
        int to = wholeCharacter(text, Math.min(text.length(), from + MOST_CHARS));
        String near = text.substring(from, to);
        List<Span> spans = new ArrayList<>();
        int first = 0;
        int last = 0;
        for (Span span = wordFrom(near, 0); span != null; span = wordFrom(near, span.end())) {
            first = from + span.start() <= passage.first() ? spans.size() : first;
            last = from + span.start() <= passage.last() ? spans.size() : last;
            spans.add(span);
        }
        int spare = WORDS - (last - first + 1);
        first = Math.max(0, Math.min(first - spare / 2, spans.size() - WORDS));
        last = Math.min(spans.size(), first + WORDS) - 1;
        boolean opens = from == 0 && first == 0;
        boolean closes = to == text.length() && last == spans.size() - 1;
        String shown = near.substring(
                opens ? 0 : spans.get(first).start(),
                closes ? near.length() : spans.get(last).end());
        return (opens ? "" : "…") + SearchTerms.displayable(shown) + (closes ? "" : "…");
    }

    private static int wholeCharacter(String text, int index) {
        return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }

    private static @Nullable Span wordFrom(String text, int from) {
        int start = skip(text, from, false);
        return start == text.length() ? null : new Span(start, skip(text, start, true));
    }

    private static int skip(String text, int from, boolean inWord) {
        int at = from;
        while (at < text.length() && SearchTerms.isInWord(text.codePointAt(at)) == inWord) {
            at += Character.charCount(text.codePointAt(at));
        }
        return at;
    }
}
