package io.kanban.benchmark;

import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.IntFunction;

/** The kinds of task that pile up on a board. Half of each kind have a command, and all outrank new tasks. */
enum Backlog {
    DONE("done", row -> "\"status\":\"done\""),
    WAITING("waiting", row -> {
        if (row == 0) {
            return "\"key\":\"gate\",\"status\":\"triage\"";
        }
        return row % 4 < 2 ? "\"after\":[\"gate\"]" : "\"not_before\":\"2999-01-01T00:00:00Z\"";
    }),
    PAUSED("ready in a paused lane", row -> "\"lane\":\"paused\"");

    static final String FILE = "backlog.jsonl";

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
    private final IntFunction<String> fields;

    Backlog(String description, IntFunction<String> fields) {
        this.description = description;
        this.fields = fields;
    }

    String description() {
        return description;
    }

    /** Creates a board, and returns the command that imports this many tasks into it. */
    Command importer(Sandbox sandbox, String board, int count) throws IOException {
        write(sandbox, count);
        sandbox.kanban("init", "--board", board).ok();
        return sandbox.kanban("import", FILE, "--board", board);
    }

    /** Writes this many tasks to {@link #FILE}. */
    void write(Sandbox sandbox, int count) throws IOException {
        try (BufferedWriter out = Files.newBufferedWriter(sandbox.dir().resolve(FILE))) {
            for (int row = 0; row < count; row++) {
                String command = row % 2 == 0 ? "" : ",\"command\":[\"true\"]";
                out.write("{\"title\":\"task " + row + "\",\"priority\":1," + fields.apply(row) + command + "}\n");
            }
        }
    }
}
