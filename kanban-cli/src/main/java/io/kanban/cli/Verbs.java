package io.kanban.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every command, in the order of the help. Classes are named as text so that only the chosen one is loaded. */
public final class Verbs {
    private static final String TASKS = "Add and change tasks";
    private static final String WORK = "Work on a task";
    private static final String LOOK = "Look";
    private static final String RUN = "Run tasks";
    private static final String SHARE = "Move and share";
    private static final String CARE = "Set up and maintain";

    /** The headings of the help. */
    static final List<String> GROUPS = List.of(TASKS, RUN, WORK, LOOK, SHARE, CARE);

    /** {@code type} is a {@link Verb}'s name under {@code io.kanban.cli}. */
    public record Entry(String group, String name, String type, String summary) {}

    private static final List<Entry> ALL = List.of(
            // Tasks.
            // Running.
            // Working.
            // Looking.
            // Moving and sharing.
            new Entry(SHARE, "import", "transfer.ImportCommand", "Add the tasks of a JSON, CSV or Hermes file"),
            new Entry(SHARE, "export", "transfer.ExportCommand", "Print every task as JSON Lines or CSV"),
            // Setting up.
            new Entry(CARE, "init", "commands.InitCommand", "Create a board"),
            new Entry(CARE, "where", "commands.WhereCommand", "Print which board commands use here"));

    private Verbs() {}

    public static List<Entry> all() {
        return ALL;
    }

    static @Nullable Entry find(String name) {
        for (Entry entry : ALL) {
            if (entry.name().equals(name)) {
                return entry;
            }
        }
        return null;
    }
}
