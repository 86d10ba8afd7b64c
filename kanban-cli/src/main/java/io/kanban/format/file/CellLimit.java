package io.kanban.format.file;

import io.kanban.format.field.InputErrors;
import java.io.IOException;
import java.io.Reader;

/**
 * Limits the number of cells in a CSV row. The parser keeps every cell until the row ends, so a row of countless tiny
 * cells would fill the memory.
 */
final class CellLimit extends Reader {
    /** Several times the columns of any spreadsheet. */
    private static final int MOST_CELLS = 100_000;

    private final Reader source;
    private final char delimiter;
    private int delimiters;
    private boolean quoted;
    /**
     * Whether a quote here would start quoted text. It does at the start of a cell, and straight after a closing quote,
     * where the pair stands for one literal quote.
     */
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
