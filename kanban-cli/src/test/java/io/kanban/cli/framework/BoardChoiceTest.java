package io.kanban.cli.framework;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.cli.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which board a command means, and what only a file board has. */
class BoardChoiceTest {
    private Path home;
    private Path project;
    private Shell shell;

    @BeforeEach
    void makeFolders(@TempDir Path temporary) throws IOException {
        home = Files.createDirectory(temporary.toRealPath().resolve("home"));
        project = Files.createDirectory(home.resolveSibling("project"));
        shell = Shell.in(home).withDirectory(project);
    }

    @Test
    void theFlagBeatsTheVariableBeatsTheNearestBeatsHome() throws IOException {
        shell.run("where").ok().prints(home + "/.kanban\n").says("home", "does not exist");
        shell.run("init").ok().prints(project + "/.kanban\n");
        Shell below = shell.withDirectory(Files.createDirectories(project.resolve("a/b")));
        Shell named = below.with("KANBAN_BOARD", "/by/variable");

        below.run("where").prints(project + "/.kanban\n").says("nearest");
        below.with("KANBAN_BOARD", "").run("where").says("nearest");
        named.run("where").prints("/by/variable\n").says("KANBAN_BOARD");
        named.run("--board", "./rel", "where").prints(project + "/a/b/rel\n").says("--board");
        assertEquals(
                Map.of("board", "/after", "rule", "flag"),
                named.run("where", "--board=/after", "--json").json().value());
        named.run("where", "--board", "").fails(2, "--board");
    }

    @Test
    void onlyTheHomeBoardIsCreatedByAWriteAndOnlyByAValidOne() {
        shell.run("list").fails(5, "kanban init");
        shell.run("create", "x", "--key", "1").fails(2);
        shell.run("create", "x", "--board", "other").fails(5);
        assertTrue(Files.notExists(home.resolve(".kanban")) && Files.notExists(project.resolve("other")));

        shell.run("create", "x").ok().says("made a new board at " + home.resolve(".kanban"), "kanban init");
        assertEquals("", shell.run("comment", "1", "no news").ok().err());

        assertEquals(
                "1\n",
                shell.run("list", "--ids", "--board", home.resolve(".kanban")).out());
    }

    @Test
    void initIsHarmlessToRepeat() {
        shell.run("init", "--journal-mode", "fast").fails(2, "wal or delete");
        shell.run("init", "--journal-mode", "delete").ok();
        shell.run("create", "kept").ok();

        assertEquals(
                project + "/.kanban", shell.run("init", "--json").ok().json().get("board"));
        shell.run("list").prints("kept");
    }

    @Test
    void aFoundBoardThatOthersCanWriteIsRefused() throws IOException {
        shell.run("init").ok();
        Files.setPosixFilePermissions(project.resolve(".kanban"), PosixFilePermissions.fromString("rwxrwx---"));

        shell.run("create", "x").fails(7, "other users can write");
        shell.run("create", "x", "--board", ".kanban").ok();
    }

    @Test
    void aFoundBoardOfAnotherUserIsRefused() throws IOException {
        assumeTrue(Files.getAttribute(project, "unix:uid").equals(0), "only root can give a folder away");
        shell.run("init").ok();
        Files.setAttribute(project.resolve(".kanban"), "unix:uid", 12_345);

        shell.run("list").fails(7, "another user");

        shell.run("init", "--board", "mine").ok();
        Path link = Files.createSymbolicLink(home.resolve(".kanban"), project.resolve("mine"));
        shell.withDirectory(home).run("list").ok();
        Files.setAttribute(link, "unix:uid", 12_345, LinkOption.NOFOLLOW_LINKS);
        shell.withDirectory(home).run("list").fails(7, "another user");
    }

    @Test
    void aLostDatabaseIsDamageAndIsNeverReplaced() throws IOException {
        shell.run("create", "x").ok();
        Files.delete(home.resolve(".kanban/board.db"));

        shell.run("create", "y").fails(6);
        shell.withDirectory(home).run("init").fails(6);
        assertTrue(Files.notExists(home.resolve(".kanban/board.db")));
    }

    @Test
    void whereNeverPrintsAPassword() {
        assertEquals(
                "postgresql://me@db/jobs?schema=s\n",
                shell.run("where", "--board", "postgresql://me:s@cret@db/jobs?schema=s&password=x")
                        .out());
        assertEquals(
                "postgresql://me@db:5432/jobs\n",
                shell.run("where", "--board", "postgresql://me@db:5432/jobs").out());
    }

    @Test
    void theBoardsOwnFilesAreNotOpenedUnderAnyName() throws IOException {
        shell.run("init").ok();
        Path board = project.resolve(".kanban");
        try (Board open = Kanban.open(board)) {
            open.tasks().create(NewTask.titled("x").build());
            Files.createSymbolicLink(project.resolve("soft"), board.resolve("board.db-shm"));
            Files.createLink(project.resolve("hard"), board.resolve("board.db"));
            Files.writeString(board.resolve("dispatcher.lock"), "");

            for (String file : List.of(".kanban/board.db", ".kanban/dispatcher.lock", "soft", "hard")) {
                shell.run("attach", 1, file).fails(2, "the board's own files");
                shell.run("create", "y", "--body-file", file).fails(2, "the board's own files");
            }
        }
    }

    @Test
    void aWorkersVariablesMeanNothingOnAnotherBoard() {
        for (String board : List.of("mine", "other")) {
            shell.run("init", "--board", board).ok();
            shell.run("create", "card", "--board", board).ok();
        }
        Shell worker = shell.with("KANBAN_BOARD", project + "/mine")
                .with("KANBAN_TASK", "1")
                .with("KANBAN_TOKEN", "t");

        worker.run("comment", "misplaced", "--board", "other").fails(2);
        worker.run("complete", 1, "--board", "other").ok();
        worker.run("comment", "placed", "--board", "../project/mine").ok();
    }
}
