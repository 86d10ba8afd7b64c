package io.kanban.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of names in one column, each between line feeds, so that plain SQL can test for one. */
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
