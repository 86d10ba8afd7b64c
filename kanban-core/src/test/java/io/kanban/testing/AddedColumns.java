package io.kanban.testing;

import io.kanban.internal.store.schema.FormatScripts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The columns that format 2 adds to the tables of format 1, for tests that compare rows across an upgrade. */
public final class AddedColumns {
    private static final Set<String> NAMES = read();

    private AddedColumns() {}

    /** Whether this is such a column, with the value that an upgrade gives it. */
    public static boolean isUnset(String table, String column, Object value) {
        return NAMES.contains(table + "." + column)
                && (value == null || value.toString().equals("0"));
    }

    private static Set<String> read() {
        try (InputStream in =
                FormatScripts.class.getResourceAsStream("/io/kanban/internal/store/sqlite/format-2.sql")) {
            return Pattern.compile("ALTER TABLE (\\w+) ADD COLUMN (\\w+)")
                    .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .results()
                    .map(added -> added.group(1) + "." + added.group(2))
                    .collect(Collectors.toSet());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
