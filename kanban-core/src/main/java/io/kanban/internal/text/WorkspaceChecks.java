package io.kanban.internal.text;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** The limits on the values that prepare a workspace. */
public final class WorkspaceChecks {
    private static final int MOST_PATHS = 100;
    private static final int MOST_SETUP_BYTES = 64 << 10;

    private WorkspaceChecks() {}

    public static String setup(String shellText) {
        int bytes = Checks.someText("setup", shellText).getBytes(StandardCharsets.UTF_8).length;
        if (bytes > MOST_SETUP_BYTES) {
            throw Checks.invalid("setup is " + bytes + " bytes; the limit is 64 KiB. Put the script in a file");
        }
        return shellText;
    }

    public static List<String> copy(List<String> paths) {
        if (paths.size() > MOST_PATHS) {
            throw Checks.invalid("copy may have at most " + MOST_PATHS + " paths; name their directory instead");
        }
        return paths.stream()
                .map(path -> innerPath("copy", Checks.name("copy", path)))
                .distinct()
                .toList();
    }

    /** A commit's whole id, which git can take neither for an option nor for a name that may move. */
    public static String commit(String field, String id) {
        if (!id.matches("[0-9a-f]{40}|[0-9a-f]{64}")) {
            throw Checks.invalid(field + " must be the whole id of a commit, in lower case");
        }
        return id;
    }

    /** A path that stays inside a project and outside its {@code .git}, without spare slashes and dots. */
    public static String innerPath(String field, String path) {
        List<String> parts = Stream.of(path.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        if (path.startsWith("/") || parts.isEmpty() || parts.contains("..") || parts.contains(".git")) {
            throw Checks.invalid(field + " '" + path
                    + "' must be a path inside the project, relative to its top directory, without .. or .git");
        }
        return String.join("/", parts);
    }
}
