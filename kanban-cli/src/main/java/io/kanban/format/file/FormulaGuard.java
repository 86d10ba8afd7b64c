package io.kanban.format.file;

/**
 * Stops a spreadsheet from running a cell as a formula, by putting an apostrophe in front, which an import removes.
 * Empty text is written as a lone apostrophe, so that it differs from null even after a spreadsheet has added or
 * dropped quotes.
 */
public final class FormulaGuard {
    private static final String STARTS_FORMULA = "=+-@＝＋－＠";

    private FormulaGuard() {}

    static String add(String text) {
        return isNeeded(text) ? "'" + text : text;
    }

    /** An apostrophe that {@link #add} would not have put there, as in {@code 'tis}, is the user's own and stays. */
    public static String remove(String cell) {
        return cell.startsWith("'") && isNeeded(cell) ? cell.substring(1) : cell;
    }

    /** Skips leading apostrophes, so that a user's own {@code '=x} gets another and comes back unchanged. */
    private static boolean isNeeded(String text) {
        int first = 0;
        while (first < text.length() && text.charAt(first) == '\'') {
            first++;
        }
        return first == text.length()
                || STARTS_FORMULA.indexOf(text.charAt(first)) >= 0
                || Character.isWhitespace(text.charAt(first));
    }
}
