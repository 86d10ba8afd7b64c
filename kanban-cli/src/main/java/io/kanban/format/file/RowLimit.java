package io.kanban.format.file;

import io.kanban.format.field.InputErrors;
import java.io.IOException;
import java.io.Reader;

/**
 * Limits the size of a row, so that one row cannot fill the memory. It gives the parser at most one line at a time, so
 * that the parser's read-ahead is not counted against the wrong row.
 */
public final class RowLimit extends Reader {
    public static final int MAX_ROW_BYTES = 8 << 20;

    private final Reader source;
    private final char[] buffer = new char[1 << 15];
    private int position;
    private int end;
    private long rowBytes;
    private boolean blankSoFar = true;

    RowLimit(Reader source) {
        this.source = source;
    }

    void startRow() {
        rowBytes = 0;
        blankSoFar = true;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (position == end) {
            position = 0;
            end = Math.max(0, source.read(buffer));
            if (end == 0) {
                return -1;
            }
        }
        int count = 0;
        boolean lineEnded = false;
        while (count < length && position < end && !lineEnded) {
            char c = buffer[position++];
            into[offset + count++] = c;
            lineEnded = c == '\n';
            if (lineEnded || c == '\r') {
                continue;
            }
            rowBytes += c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
            blankSoFar &= c <= ' ';
        }
        if (rowBytes > MAX_ROW_BYTES) {
            throw InputErrors.invalid(
                    "the row is longer than the limit of 8 MiB", "If it should be short, look for an unclosed quote.");
        }
        if (lineEnded) {
            rowBytes = blankSoFar ? 0 : rowBytes + 1;
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
