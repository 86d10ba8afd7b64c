package io.kanban.format;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Guesses what a mistyped word was meant to be. */
public final class Suggestions {
    private Suggestions() {}

    /** The end of a sentence that offers the nearest word, or nothing if none is near. */
    public static String suggestion(String typed, Collection<String> known) {
        String best = nearest(typed, known);
        return best == null ? "" : "; did you mean " + best + "?";
    }

    /** The nearest word, or null if none is near. */
    public static @Nullable String nearest(String typed, Collection<String> known) {
        String best = null;
        int nearest = typed.length() <= 4 ? 2 : 3;
        for (String word : known) {
            int distance = typed.length() > 2 && word.startsWith(typed) ? 1 : distance(typed, word);
            if (distance < nearest) {
                nearest = distance;
                best = word;
            }
        }
        return best;
    }

    /** The fewest insertions, deletions, replacements and swaps of neighbours that turn one into the other. */
    public static int distance(String from, String to) {
        if (Math.abs(from.length() - to.length()) > 2) {
            return Integer.MAX_VALUE;
        }
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
