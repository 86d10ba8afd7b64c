package io.kanban.format.summary;

import io.kanban.BoardUnusableException;
import io.kanban.DiffOptions;
import io.kanban.InvalidInputException;
import io.kanban.Reviews;
import io.kanban.internal.files.FileErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Collects a task's diff in memory, for the answers that cannot stream it. */
public final class DiffText extends OutputStream {
    private static final int MOST_BYTES = 16 << 20;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    private DiffText() {}

    public static String of(Reviews reviews, long id, DiffOptions options) {
        DiffText text = new DiffText();
        try {
            reviews.diff(id, options, text);
        } catch (IOException failed) {
            throw new BoardUnusableException("io_error", FileErrors.describe(failed), null, failed);
        }
        return text.bytes.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] more, int from, int length) {
        if (bytes.size() + length > MOST_BYTES) {
            throw new InvalidInputException(
                    "invalid_input",
                    "the diff is over 16 MiB, which is too large for JSON",
                    "Ask for its stat, or print it with a plain `kanban diff`.");
        }
        bytes.write(more, from, length);
    }
}
