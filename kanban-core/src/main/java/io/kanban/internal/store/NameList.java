package io.kanban.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores a list of names, such as labels, in one text column. Each name has a line feed before and after it, so plain
 * SQL can test whether the list holds a name.
 */
public final class NameList {
    private NameList() {}

    public static @Nullable String encode(List<String> names) {
        return names.isEmpty() ? null : "\n" + String.join("\n", names) + "\n";
    }

    public static List<String> decode(@Nullable String text) {
        return text == null ? List.of() : List.of(text.substring(1).split("\n", 0));
    }

    /** A condition whose parameter takes a {@link #needle}. LIKE would ignore case in SQLite, and not in PostgreSQL. */
    public static String contains(String column, String parameter) {
        return "replace(" + column + ", " + parameter + ", '') <> " + column;
    }

    public static String needle(String name) {
        return "\n" + name + "\n";
    }
}
