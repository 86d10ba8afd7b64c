package io.kanban.cli.command.transfer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Attachment;
import io.kanban.ClaimRequest;
import io.kanban.Comment;
import io.kanban.Event;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.cli.testing.PosixLocks;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HermesTest extends TransferTest {
    private static final String SCHEMA = """
            CREATE TABLE tasks (id TEXT PRIMARY KEY, title TEXT, status TEXT, body TEXT, assignee TEXT, tenant TEXT,
                priority INTEGER, created_at INTEGER, completed_at INTEGER, max_retries INTEGER, result TEXT, skills TEXT);
            CREATE TABLE task_links (parent_id TEXT, child_id TEXT);
            CREATE TABLE task_comments (id INTEGER PRIMARY KEY, task_id TEXT, author TEXT, body TEXT, created_at INTEGER);
            CREATE TABLE task_events (id INTEGER PRIMARY KEY, task_id TEXT, run_id INTEGER, kind TEXT, payload TEXT,
                created_at INTEGER);
            CREATE TABLE task_runs (id INTEGER PRIMARY KEY, task_id TEXT, profile TEXT, claim_lock TEXT,
                started_at INTEGER, ended_at INTEGER, outcome TEXT, summary TEXT, metadata TEXT);
            CREATE TABLE task_attachments (id INTEGER PRIMARY KEY, task_id TEXT, filename TEXT, stored_path TEXT);
            """;

    private Path home;

    @BeforeEach
    void makeHome() throws IOException {
        home = Files.createDirectory(folder.resolve("hermes ?#é%20"));
    }

    @Test
    void translatesStatusesLinksAndColumns() throws SQLException {
        create(SCHEMA + """
                INSERT INTO tasks VALUES ('t_a', 'Paint', 'done', 'Two coats', 'painter', 'east', 4, 1700000000,
                    1700000500, 2, 'white', '["brush"]');
                INSERT INTO tasks (id, title, status, completed_at) VALUES ('t_kept', 'K', 'archived', 1700000600),
                    ('t_dropped', 'D', 'archived', NULL), ('t_next', 'N', 'todo', NULL), ('t_busy', 'B', 'running', NULL),
                    ('t_early', 'E', 'ready', NULL), ('t_asks', 'Q', 'blocked', NULL), ('t_later', 'L', 'scheduled', NULL),
                    ('t_idea', 'I', 'triage', NULL), ('t_check', 'C', 'review', NULL), ('t_odd', 'O', 'parked', NULL);
                INSERT INTO task_links VALUES ('t_a', 't_next'), ('t_dropped', 't_next'), ('t_asks', 't_early');
                INSERT INTO task_events VALUES (1, 't_asks', NULL, 'blocked', '{"reason": "Old?"}', 1700000001),
                    (2, 't_asks', NULL, 'blocked', '{"reason": "Matt or gloss?"}', 1700000002);
                """).close();

        importBoard().ok().prints("imported 11 tasks");

        assertEquals(
                "done done cancelled ready ready todo blocked blocked triage review blocked",
                tasks().stream().map(task -> task.status().toString()).collect(Collectors.joining(" ")));
        Task paint = task("t_a");
        assertEquals(
                List.of("painter", List.of("tenant:east"), 4, 2, "white", "{\"skills\":\"[\\\"brush\\\"]\"}"),
                List.of(
                        paint.lane(),
                        paint.labels(),
                        paint.priority(),
                        paint.maxAttempts(),
                        paint.result().get(),
                        paint.payload().get()));
        assertEquals(Instant.ofEpochSecond(1700000000), paint.createdAt());
        assertEquals(Optional.of(Instant.ofEpochSecond(1700000500)), paint.finishedAt());
        assertTrue(task("t_kept").archived() && task("t_dropped").archived());
        assertEquals(List.of(paint.id()), task("t_next").after());
        assertEquals(List.of(task("t_dropped").id()), task("t_next").afterAny());
        assertEquals(Optional.of("Matt or gloss?"), task("t_asks").lastError());
        assertEquals(Optional.of("scheduled"), task("t_later").lastError());
        importBoard().ok().prints("imported 0 tasks; 11 keys existed");
    }

    @Test
    void bringsTheHistory() throws SQLException {
        create(SCHEMA + """
                INSERT INTO tasks (id, title, status) VALUES ('t_a', 'A', 'running'), ('t_b', 'B', 'done');
                INSERT INTO task_runs VALUES
                    (5, 't_a', 'ann', NULL, 1700000010, 1700000020, 'gave_up', NULL, '{"trigger_outcome": "crashed"}'),
                    (8, 't_a', 'ann', 'attic:7', 1700000030, NULL, NULL, NULL, NULL),
                    (9, 't_b', 'bo', NULL, 1700000030, 1700000040, 'completed', 'All dry.', NULL);
                INSERT INTO task_comments VALUES (1, 't_a', 'bo', 'Mind the step', 1700000015);
                INSERT INTO task_events VALUES (1, 't_a', 8, 'heartbeat', '{"note": "half", "n": 2, "of": [1]}', 1700000035);
                """).close();

        importBoard().ok();

        long id = task("t_a").id();
        List<Run> runs = board.tasks().runs(id);
        assertEquals(
                List.of("crashed", "interrupted"),
                runs.stream().map(run -> run.outcome().get()).toList());
        assertEquals(
                List.of("ann", "attic"),
                List.of(runs.get(1).worker(), runs.get(1).host()));
        Comment comment = board.tasks().comments(id).get(0);
        assertEquals(List.of("bo", "Mind the step"), List.of(comment.author(), comment.text()));
        Event beat = event(id, "heartbeat");
        assertEquals(Map.of("note", "half", "n", 2L, "of", "[1]"), beat.data());
        assertEquals(OptionalLong.of(runs.get(1).id()), beat.runId());
        assertEquals(Optional.of("All dry."), task("t_b").result());
        assertEquals(3, board.claims().claimTask(id, ClaimRequest.any()).run().number());
    }

    @Test
    void copesWithAnOldAndUntidyFile() throws SQLException {
        create("""
                CREATE TABLE tasks (Status TEXT, priority INTEGER, id TEXT, title TEXT, created_at INTEGER, novel REAL);
                CREATE TABLE task_links (child_id TEXT, parent_id TEXT);
                CREATE TABLE task_events (task_id TEXT, kind TEXT, payload TEXT);
                INSERT INTO tasks VALUES ('ready', 'high', 't_a', CAST(x'63616680' AS TEXT), '2024-05-06 07:08:09', 1.5),
                    ('ready', 1, '42', '', 'soon', NULL);
                INSERT INTO task_links VALUES ('t_a', 't_gone');
                INSERT INTO task_events VALUES ('t_a', 'odd', '{broken'), ('t_gone', 'odd', NULL);
                """).close();

        importBoard().ok().says("not valid UTF-8", "1 row of task_links", "1 row of task_events");

        assertEquals("caf\uFFFD", task("t_a").title());
        assertEquals(Instant.parse("2024-05-06T07:08:09Z"), task("t_a").createdAt());
        assertEquals(
                Optional.of("{\"priority\":\"high\",\"novel\":1.5}"),
                task("t_a").payload());
        assertEquals(
                Map.of("payload", "{broken"), event(task("t_a").id(), "odd").data());
        assertEquals(Optional.of("{\"created_at\":\"soon\"}"), task("t_42").payload());
    }

    @Test
    void anAttachmentThatIsALinkToTheLiveDatabaseIsNotOpened() throws IOException, SQLException {
        Path database = Path.of(board.location(), "board.db");
        Files.createLink(
                Files.createDirectories(home.resolve("attachments/t_a")).resolve("link"), database);
        create(SCHEMA + """
                INSERT INTO tasks (id, title, status) VALUES ('t_a', 'A', 'ready');
                INSERT INTO task_attachments VALUES (1, 't_a', 'link', 'attachments/t_a/link');
                """).close();

        importBoard().ok().says("1 attachment");

        assertEquals(List.of(), board.tasks().attachments(task("t_a").id()));
        assertTrue(PosixLocks.areHeldOn(database));
    }

    @Test
    void takesAttachmentsOnlyFromTheBoardsOwnFolder() throws IOException, SQLException {
        Path files = Files.createDirectories(home.resolve("attachments/t_a"));
        Files.writeString(files.resolve("plan.txt"), "the plan");
        Files.createSymbolicLink(
                files.resolve("link"), Files.writeString(home.resolve("private"), "not for the board"));
        create(SCHEMA + """
                INSERT INTO tasks (id, title, status) VALUES ('t_a', 'A', 'ready');
                INSERT INTO task_attachments VALUES (1, 't_a', 'plan.txt', 'attachments/t_a/plan.txt'),
                    (2, 't_a', '../plan.txt', '/old/home/attachments/t_a/plan.txt'), (3, 't_a', 'gone', 'attachments/t_a/gone'),
                    (4, 't_a', 'private', 'private'), (5, 't_a', 'link', 'attachments/t_a/link');
                """).close();

        importBoard().ok().says("3 attachments not brought in");

        long id = task("t_a").id();
        assertEquals(
                Set.of("plan.txt", "2-plan.txt"),
                board.tasks().attachments(id).stream().map(Attachment::name).collect(Collectors.toSet()));
        assertEquals("the plan", new String(board.tasks().attachmentContent(id, "plan.txt"), StandardCharsets.UTF_8));
        assertEquals(
                List.of("gone", "private", "link"),
                Tree.parse(task("t_a").payload().get())
                        .at("missing_attachments")
                        .each("filename"));
    }

    @Test
    void seesRowsThatAreOnlyInTheWal() throws SQLException {
        try (Connection live = create("PRAGMA journal_mode = WAL;" + SCHEMA)) {
            execute(live, "INSERT INTO tasks (id, title, status) VALUES ('t_new', 'New', 'ready')");

            importBoard().ok();
        }

        assertEquals("New", task("t_new").title());
    }

    @Test
    void leavesABoardAtRestExactlyAsItWas() throws IOException, SQLException {
        create("PRAGMA journal_mode = WAL;" + SCHEMA
                        + "INSERT INTO tasks (id, title, status) VALUES ('t_a', 'A', 'ready');")
                .close();
        byte[] before = Files.readAllBytes(database());

        kanban("import", database(), "--batch", "old").ok();

        assertEquals("A", task("old/t_a").title());
        assertArrayEquals(before, Files.readAllBytes(database()));
        try (Stream<Path> files = Files.list(home)) {
            assertEquals(List.of(database()), files.toList());
        }
    }

    @Test
    void refusesWhatIsNotAHermesBoard() throws IOException, SQLException {
        create("CREATE TABLE tasks (id INTEGER, status TEXT);").close();
        importBoard().fails(2, "not a Hermes board");

        importText("notes.db", "just some text, and long enough".repeat(20), "--format", "hermes")
                .fails(2, "not a database");
    }

    private Event event(long taskId, String kind) {
        return board.events()
                .ofTask(taskId, 0)
                .filter(event -> event.kind().equals(kind))
                .findFirst()
                .orElseThrow();
    }

    private Result importBoard() {
        return kanban("import", database(), "--format", "hermes");
    }

    private Path database() {
        return home.resolve("kanban.db");
    }

    private Connection create(String script) throws SQLException {
        Connection connection =
                DriverManager.getConnection("jdbc:sqlite:" + database().toUri());
        execute(connection, "PRAGMA synchronous = OFF;" + script);
        return connection;
    }

    private static void execute(Connection connection, String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }
}
