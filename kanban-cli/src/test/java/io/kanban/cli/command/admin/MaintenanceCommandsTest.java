package io.kanban.cli.command.admin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.fast.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class MaintenanceCommandsTest extends CommandTest {
    private long done(String title) {
        long id = kanban("create", title).id();
        kanban("complete", id).ok();
        return id;
    }

    private Path database() {
        return Path.of(board.location(), "board.db");
    }

    @Test
    void doctorsExitCodeFollowsTheWorstFinding() throws IOException {
        Path attachment =
                board.tasks().attach(done("a"), "f", new byte[1]).path().orElseThrow();
        kanban("doctor").ok().prints("integrity", "The board is healthy.");
        kanban("doctor", "--quick").ok().prints("not checked");
        Tree report = kanban("doctor", "--json").ok().json();
        assertEquals("healthy", report.get("status"));
        assertEquals(
                List.of("check", "level", "message", "hint"),
                report.at("findings.0").names());
        Files.delete(attachment);
        kanban("doctor").exits(1).prints("1 warning");
        kanban("backup", "b").exits(1).says("1/f is not in the backup");
        board.close();
        Files.writeString(database(), "garbage".repeat(1000));
        kanban("doctor").exits(6).prints("not a database", "recover --to DIR");
        kanban("backup", "b").fails(6, "doctor");
        kanban("doctor", "--board", "nowhere").fails(5);
        Path lock = Path.of(kanban("init", "--board", "other").ok().out().strip(), "dispatcher.lock");
        Files.delete(lock);
        Files.createDirectory(lock);
        kanban("doctor", "--board", "other").exits(7).prints("lock");
    }

    @Test
    void backupAndRestoreSayWhatTheyDid() {
        kanban("create", "early").ok();
        kanban("claim").ok();
        assertEquals(
                List.of("file", "size", "taken_at", "tasks", "attachments", "missing_attachments"),
                kanban("backup", "b", "--json").ok().json().names());
        kanban("backup", "b").ok().prints("1 task", "verified");
        kanban("backup", "-").fails(2, "stdout");
        kanban("backup", database()).fails(2, "own files");
        kanban("create", "late").ok();
        kanban("restore", "missing").fails(2, "no such file");
        kanban("restore", "b")
                .ok()
                .prints("id 3", "is kept in", "interrupted: 1")
                .says("every lane is paused (default)");
        assertEquals(
                List.of("taken_at", "tasks", "replaced", "interrupted", "paused_lanes", "next_task_id"),
                kanban("restore", "b", "--json").ok().json().names());
    }

    @Test
    void recoverExitsZeroOnlyWhenNothingIsLost() throws IOException {
        Path attachment =
                board.tasks().attach(done("a"), "f", new byte[1]).path().orElseThrow();
        kanban("recover", "--to", "whole").ok().prints("nothing was lost", "--board " + board.location() + " restore");
        kanban("recover", "--to", "whole").fails(2, "not an empty directory");
        kanban("recover").fails(2, "--to");
        Files.delete(attachment);
        Tree partial = kanban("recover", "--to", "partial", "--json").exits(1).json();
        assertEquals(false, partial.get("complete"));
        assertEquals(List.of("name", "kept", "lost"), partial.at("tables.0").names());
    }

    @Test
    void searchListsFiltersAndEscapes() {
        kanban("create", "deploy", "--body", "use --force \u001b[31m here").ok();
        done("deploy again");
        assertEquals(
                2,
                kanban("search", "deploy", "--json").ok().json().each("snippet").size());
        assertEquals(
                List.of("deploy again"),
                kanban("search", "deploy", "--status", "done", "--json").json().each("title"));
        assertFalse(kanban("search", "--", "--force")
                .ok()
                .prints("use --force")
                .out()
                .contains("\u001b"));
        assertEquals("[]\n", kanban("search", "\"(", "--json").ok().out());
        kanban("reindex").ok().prints("2 tasks");
    }

    @Test
    void gcRemovesWhatItForetold() {
        done("old");
        kanban("create", "child", "--after", done("needed")).ok();
        kanban("gc").ok().prints("Removed 0 tasks");
        clock.advance(Duration.ofDays(30));
        kanban("gc", "--dry-run").ok().prints("Would remove 1 task ", "Task 2 stays: task 3 depends on it");
        kanban("show", 1).ok();
        kanban("gc", "--dry-run", "--compact").fails(2);
        kanban("gc", "--older-than", "soon").fails(2, "not a duration");
        Result result = kanban("gc", "--compact", "--json").ok();
        assertEquals(
                List.of("1", "true"),
                List.of(
                        String.valueOf(result.json().get("tasks")),
                        String.valueOf(result.json().get("scrubbed"))));
        kanban("show", 1).fails(5);
    }

    @Test
    void aUrlIsNoPathAndItsPasswordIsNotShown() {
        String error = kanban("recover", "--to", "postgresql://u:secret@127.0.0.1/db")
                .fails(2, "not a URL")
                .err();
        assertFalse(error.contains("secret"), error);
    }

    @Test
    void followingALogFindsTheRunWhoseNumberARestoreHasMovedOn() throws IOException {
        long id = kanban("create", "--", "true").id();
        Boards.storeOf(board).write(restore -> Sql.of(restore).update("UPDATE tasks SET run_count = 3"));
        try (Running follower = shell.start("logs", "-f", id)) {
            follower.awaitWaiting();
            Dispatching dispatcher = new Dispatching(board);
            dispatcher.end(dispatcher.start("the output\n"), 0);
            follower.result().ok().prints("the output");
        }
    }
}
