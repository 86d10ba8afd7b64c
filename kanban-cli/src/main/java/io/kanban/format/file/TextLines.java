package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.field.InputErrors;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads a text line by line, within the limit on a row. */
final class TextLines {
    private final RowLimit limit;
    private final BufferedReader lines;
    private long number;

    TextLines(Reader source) {
        limit = new RowLimit(source);
        lines = new BufferedReader(limit);
    }

    /** The next line without its end, or null after the last. */
    @Nullable
    String next() {
        limit.startRow();
        number++;
        try {
            return lines.readLine();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InvalidInputException tooLong) {
            throw InputErrors.at("line " + number, tooLong);
        }
    }

    /** The number of the line that was read last. */
    long number() {
        return number;
    }
}
