package io.kanban.format.file;

import io.kanban.format.field.InputErrors;
import java.io.IOException;
import java.io.Reader;

/** Stops the CSV parser before a row of tiny cells fills the memory, since it holds every cell until the row ends. */
final class CellLimit extends Reader {
    /** Several times the columns of any spreadsheet. */
    private static final int MOST_CELLS = 100_000;

    private final Reader source;
    private final char delimiter;
    private int delimiters;
    private boolean quoted;
    /** A quote opens a cell only at its start, or right after a closing one, with which it stands for itself. */
    private boolean quoteOpens = true;

    CellLimit(Reader source, char delimiter) {
        this.source = source;
        this.delimiter = delimiter;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        int count = source.read(into, offset, length);
        for (int i = 0; i < count; i++) {
            see(into[offset + i]);
        }
        return count;
    }

    private void see(char c) {
        if (quoted) {
            quoted = c != '"';
        } else if (c == delimiter || c == '\n' || c == '\r') {
            delimiters = c == delimiter ? delimiters + 1 : 0;
            quoteOpens = true;
            if (delimiters >= MOST_CELLS) {
                throw InputErrors.invalid("the row has more than the limit of 100,000 cells", null);
            }
        } else if (c == '"') {
            quoted = quoteOpens;
        } else if (!Character.isWhitespace(c)) {
            quoteOpens = false;
        }
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
