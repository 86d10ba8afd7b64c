package io.kanban.format.file;

/**
 * Keeps a spreadsheet from running a cell as a formula, by a leading apostrophe that an import takes off again. Empty
 * text is a lone apostrophe, which tells it from null even after a spreadsheet has dropped or added quotes.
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

    /** Looks past apostrophes, so that text which only looks guarded is guarded too. */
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
