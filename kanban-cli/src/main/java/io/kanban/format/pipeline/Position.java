package io.kanban.format.pipeline;

import io.kanban.InvalidInputException;
import io.kanban.format.field.InputErrors;
import io.kanban.format.text.SafeText;
import org.jspecify.annotations.Nullable;

/** A place in a file. Lines and columns count from 1. */
record Position(Source source, int line, int column) {
    private static final int SHOWN_BEFORE = 60;
    private static final int SHOWN = 100;

    /** A file's name and its text, in which every line ends with a line feed. */
    record Source(String name, String text) {
        Position start() {
            return new Position(this, 1, 1);
        }
    }

    InvalidInputException error(String cause, @Nullable String fix) {
        return InputErrors.invalid(this + ": " + cause, hint(fix));
    }

    InvalidInputException error(InvalidInputException unplaced) {
        return error(String.valueOf(unplaced.getMessage()), unplaced.hint().orElse(null));
    }

    /** The line with a mark under the column, and then the fix. */
    String hint(@Nullable String fix) {
        int[] characters = lineText().codePoints().toArray();
        int mark = Math.min(column - 1, characters.length);
        int from = Math.max(0, mark - SHOWN_BEFORE);
        String before = SafeText.line(new String(characters, from, mark - from));
        String after = SafeText.line(new String(characters, mark, Math.min(characters.length, from + SHOWN) - mark));
        String margin = "  " + line;
        return margin + " | " + before + after + "\n" + " ".repeat(margin.length()) + " | "
                + " ".repeat(SafeText.width(before)) + "^" + (fix == null ? "" : "\n" + fix);
    }

    String lineText() {
        return source.text().lines().skip(line - 1L).findFirst().orElse("");
    }

    @Override
    public String toString() {
        return source.name() + ":" + line + ":" + column;
    }
}
