package io.kanban.it.compatibility;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.Kanban;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;

/** A board that release 1 made, with the means to run programs of any release on it. */
final class SharedBoard implements AutoCloseable {
    private final Sandbox sandbox;
    private final Map<String, String> variables;
    private Board board;

    /** @param database {@code file} or {@code postgres} */
    SharedBoard(Sandbox sandbox, String database) {
        this.sandbox = sandbox;
        variables = database.equals("file")
                ? Map.of("KANBAN_BOARD", sandbox.board().toString())
                : Map.of(
                        "KANBAN_BOARD", PostgresCluster.shared().newBoardUrl(),
                        "KANBAN_STATE_DIR", sandbox.home().resolve("state").toString());
        kanban(Release.first(), "init").ok();
    }

    Command kanban(Release release, String... arguments) {
        return onBoard(release.kanban(sandbox, arguments));
    }

    /** The directory or the URL. */
    String location() {
        return variables.get("KANBAN_BOARD");
    }

    /** Has release 1 put a row into each table that holds work. Returns the task and the token of a claim left open. */
    ClaimRef fill() {
        Release old = Release.first();
        sandbox.write("notes.txt", "kept\n");
        sandbox.write("tasks.jsonl", """
                {"key": "done", "title": "café 🚀", "body": "two\\nlines", "labels": ["a"], "priority": 2}
                {"key": "claimed", "title": "claimed", "after": ["done"], "priority": 1}
                {"key": "waiting", "title": "waiting", "after": ["claimed"], "lane": "slow"}
                """);
        kanban(old, "import", "tasks.jsonl").ok();
        kanban(old, "lane", "set", "slow", "--limit", "1").ok();
        kanban(old, "resource", "set", "gpu", "--limit", "2").ok();
        kanban(old, "comment", "done", "looks fine").ok();
        kanban(old, "attach", "done", "notes.txt").ok();
        String[] first = kanban(old, "claim").ok().text().split(" ", -1);
        kanban(old, "complete", first[0], "--token", first[1], "--result", "out")
                .ok();
        String[] open = kanban(old, "claim", "--lease", "1h").ok().text().split(" ", -1);
        return ClaimRef.of(Long.parseLong(open[0]), open[1]);
    }

    /** The board through today's library. */
    Board library() {
        if (board == null) {
            board = Kanban.at(variables.get("KANBAN_BOARD"))
                    .environment(variables)
                    .open();
        }
        return board;
    }

    void awaitStatus(String key, TaskStatus status) {
        await().atMost(Command.PATIENCE)
                .untilAsserted(
                        () -> assertEquals(status, library().tasks().get(key).status(), key));
    }

    /** Starts a worker that was compiled against release 1, with this release's jars. Closing its input ends it. */
    Background startOldWorker(Release release, String result) {
        Path classes = sandbox.dir().resolve("classes");
        if (!Files.exists(classes)) {
            compileOldWorker(classes);
        }
        return onBoard(sandbox.program(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + classes,
                        "-cp",
                        classes + ":" + release.libraries() + "/*",
                        "OldWorker",
                        result))
                .start()
                .awaitOutput("working");
    }

    private void compileOldWorker(Path classes) {
        Path source = sandbox.write(
                "OldWorker.java",
                Io.get(() -> Files.readString(Path.of(
                        SharedBoard.class.getResource("OldWorker.java.txt").toURI()))));
        String jar =
                Release.first().libraries().resolve("kanban-core-1.0.0.jar").toString();
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", jar, "-d", classes.toString(), source.toString()));
    }

    Command onBoard(Command command) {
        variables.forEach(command::env);
        return command;
    }

    @Override
    public void close() {
        closeLibrary();
    }

    /** Lets go of the board until {@link #library} is called again. */
    void closeLibrary() {
        if (board != null) {
            board.close();
            board = null;
        }
    }
}
