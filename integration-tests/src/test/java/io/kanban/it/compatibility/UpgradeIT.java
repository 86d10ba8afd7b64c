package io.kanban.it.compatibility;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.Kanban;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Json;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import io.kanban.testing.PostgresCluster;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code kanban upgrade} on boards that release 1 filled, beside running programs of both releases. */
class UpgradeIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Release old = Release.first();
    private final Release today = Release.today();

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void anOldDispatcherIsNamedAndItsWorkerOutlivesTheUpgrade(String database) {
        try (SharedBoard board = new SharedBoard(sandbox, database)) {
            BoardRows rows = new BoardRows(board.location());
            String script = "touch started; until [ -e go ]; do sleep 0.05; done; echo after";
            board.kanban(old, "create", "--key", "live", "--shell", script).ok();
            Background before = board.kanban(old, "dispatch").start();
            await().atMost(Command.PATIENCE)
                    .until(() -> Files.exists(sandbox.dir().resolve("started")));

            for (Command refused :
                    List.of(board.kanban(today, "upgrade"), board.kanban(today, "upgrade", "--dry-run"))) {
                Result result = refused.run().expect(4);
                assertTrue(result.err().contains("dispatcher with pid " + before.pid()), result::toString);
            }
            assertEquals(1, rows.format());

            before.kill();
            Background after = board.kanban(today, "dispatch", "--until-idle").start();
            await().atMost(Command.PATIENCE)
                    .until(() -> rows.rows("SELECT process FROM dispatchers")
                            .toString()
                            .contains(" " + after.pid() + " "));
            assertTrue(board.kanban(old, "stats", "--json").ok().out().contains("\"pid\":" + after.pid()));
            Background worker = board.startOldWorker(today, "new");
            Json upgrade = board.kanban(today, "upgrade", "--json").ok().json();
            assertEquals(
                    List.of(1L, 2L),
                    List.of(
                            upgrade.get("from_format").number(),
                            upgrade.get("to_format").number()));
            assertEquals(database.equals("postgres"), upgrade.get("backup").isNull());

            board.kanban(today, "create", "later", "--key", "later", "--lane", "library")
                    .ok();
            board.awaitStatus("later", TaskStatus.DONE);
            worker.closeInput().finish().expect(0);
            sandbox.write("go", "");
            after.finish().expect(0);
            board.awaitStatus("live", TaskStatus.DONE);
            assertEquals(1, board.library().tasks().runs(1).size());
            assertEquals("after", board.kanban(today, "logs", "live").ok().text());
            board.kanban(today, "doctor").ok();
            board.kanban(old, "list").run().expect(7);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void anIdleOldWorkerStopsBothWaysOfUpgradingUnlessForced(String database) {
        try (SharedBoard board = new SharedBoard(sandbox, database)) {
            BoardRows rows = new BoardRows(board.location());
            Background worker = board.startOldWorker(old, "old");
            String name = database.equals("file") ? "pid " + worker.pid() : "of the user " + PostgresCluster.USER;
            board.kanban(today, "init", "--board", "source").ok();

            Result asked = board.kanban(today, "upgrade", "--json").run().expect(4);
            Result needed = board.kanban(today, "copy", "--board", "source", "--to", board.location())
                    .run()
                    .expect(4);

            assertTrue(asked.err().contains(name) && asked.err().contains("earlier_release"), asked::toString);
            assertTrue(needed.err().contains(name), needed::toString);
            assertEquals(1, rows.format());
            assertTrue(board.kanban(today, "upgrade", "--force").ok().err().contains(name));
            assertEquals(2, rows.format());
        }
    }

    @Test
    void oldProgramsOnAnotherBoardOfTheDatabaseAreNoObstacle() {
        try (SharedBoard busy = new SharedBoard(sandbox, "postgres");
                SharedBoard board = new SharedBoard(sandbox, "postgres")) {
            Background dispatcher = busy.kanban(old, "dispatch").start();
            busy.kanban(old, "create", "--key", "first", "--", "true").ok();
            busy.awaitStatus("first", TaskStatus.DONE);

            board.kanban(today, "upgrade").ok();

            assertEquals(2, new BoardRows(board.location()).format());
            busy.kanban(old, "stop").ok();
            dispatcher.finish().expect(0);
        }
    }

    @Test
    void aCopyOfTheDirectoryIsNotHeldUpByTheDispatcherOfTheOriginal() {
        try (SharedBoard board = new SharedBoard(sandbox, "file")) {
            Background dispatcher = board.kanban(old, "dispatch").start();
            await().atMost(Command.PATIENCE)
                    .until(() -> !board.library().stats().dispatchers().isEmpty());
            dispatcher.signal("STOP");
            sandbox.program("cp", "-a", ".kanban", "copy").ok();
            dispatcher.signal("CONT");

            board.kanban(today, "upgrade", "--board", "copy").ok();
            board.kanban(today, "upgrade").run().expect(4);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void nothingIsLostByTheUpgradeOrByMaintenanceAfterIt(String database) {
        try (SharedBoard board = new SharedBoard(sandbox, database)) {
            BoardRows rows = new BoardRows(board.location());
            ClaimRef open = board.fill();
            List<String> work = rows.work();
            if (database.equals("file")) {
                board.kanban(old, "backup", "old.backup").ok();
            }

            board.kanban(today, "upgrade").ok();

            assertEquals(work, rows.work());
            assertTrue(board.kanban(today, "doctor").ok().out().contains("from format 1 to 2"));
            String copy = database.equals("file") ? PostgresCluster.shared().newBoardUrl() : directory("copy");
            board.kanban(today, "copy", "--to", copy).ok();
            assertEquals(work, new BoardRows(copy).work());
            if (database.equals("file")) {
                checkFileMaintenance(board, work);
            }
            board.library().claims().complete(open, "kept");
            board.awaitStatus("waiting", TaskStatus.READY);
            board.closeLibrary();
            if (database.equals("file")) {
                board.kanban(today, "restore", "old.backup").ok();
                assertEquals(1, rows.format());
                assertEquals(List.of(), lost(work, rows, true));
                board.kanban(old, "doctor").ok();
            }
        }
    }

    private void checkFileMaintenance(SharedBoard board, List<String> work) {
        List<String> upgrades = new BoardRows(board.location()).rows("SELECT * FROM upgrades");
        board.kanban(today, "backup", "new.backup").ok();
        board.kanban(today, "restore", "new.backup", "--board", "restored").ok();
        board.kanban(today, "recover", "--to", "recovered").ok();
        for (String name : List.of("restored", "recovered")) {
            BoardRows rows = new BoardRows(directory(name));
            assertEquals(List.of(), lost(work, rows, name.equals("restored")), name);
            assertEquals(upgrades, rows.rows("SELECT * FROM upgrades"), name);
            try (Board rebuilt = Kanban.open(directory(name))) {
                assertEquals(
                        "kept\n",
                        new String(rebuilt.tasks().attachmentContent(1, "notes.txt"), StandardCharsets.UTF_8));
                assertEquals(3, rows.number("SELECT count(*) FROM tasks"));
            }
        }
    }

    /** A restore pauses the lanes and interrupts the open claim, which is run 2 of task 2, so those rows differ. */
    private static List<String> lost(List<String> work, BoardRows rows, boolean restored) {
        List<String> lost = new ArrayList<>(work);
        lost.removeAll(rows.work());
        lost.removeIf(row -> restored && row.matches("(?s)(lanes: |tasks: 2\\||runs: 2\\|).*"));
        return lost;
    }

    private String directory(String name) {
        return sandbox.dir().resolve(name).toString();
    }
}
