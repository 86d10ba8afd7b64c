package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RowField;
import io.kanban.format.row.FileRow;
import io.kanban.format.row.RowReader;
import io.kanban.internal.files.Sha256;
import io.kanban.internal.model.DefinitionField;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Streams a list of shell commands, one on each line. */
final class CommandLines implements RowReader {
    private final TextLines lines;
    private final boolean keyed;

    /** With {@code keyed}, each task gets a key, so that going on with a batch does not add its commands again. */
    CommandLines(Reader source, boolean keyed) {
        this.lines = new TextLines(source);
        this.keyed = keyed;
    }

    @Override
    public @Nullable FileRow next() {
        String first = lines.next();
        while (first != null && (first.isBlank() || first.strip().startsWith("#"))) {
            first = lines.next();
        }
        if (first == null) {
            return null;
        }
        long line = lines.number();
        String command = withContinuations(first, line);
        Map<RowField, @Nullable Object> values = new TreeMap<>();
        values.put(RowField.SHELL, command);
        if (keyed) {
            // The digest lets two lists share a batch.
            String digest = Sha256.hex(command.getBytes(StandardCharsets.UTF_8));
            values.put(RowField.of(DefinitionField.KEY), "line-" + line + "-" + digest.substring(0, 8));
        }
        return new FileRow(line, values);
    }

    private String withContinuations(String first, long line) {
        StringBuilder command = new StringBuilder(first.stripLeading());
        for (String last = first; continues(last); ) {
            last = lines.next();
            if (last == null || command.length() > RowLimit.MAX_ROW_BYTES) {
                throw unfinished(line);
            }
            command.append('\n').append(last);
        }
        return command.toString();
    }

    private static boolean continues(String line) {
        int backslashes = 0;
        while (backslashes < line.length() && line.charAt(line.length() - 1 - backslashes) == '\\') {
            backslashes++;
        }
        return backslashes % 2 == 1;
    }

    private static InvalidInputException unfinished(long line) {
        return InputErrors.invalid(
                "line " + line + ": a backslash continues this command, and it does not end",
                "Remove the backslash from its last line.");
    }
}
