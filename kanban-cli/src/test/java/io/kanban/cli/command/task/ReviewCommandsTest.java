package io.kanban.cli.command.task;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.ReviewedWork;
import io.kanban.cli.testing.Tree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReviewCommandsTest extends CommandTest {
    @Override
    protected Clock boardClock() {
        return null;
    }

    @Test
    void aTaskIsShownSentBackWithItsLinesAndMerged() throws Exception {
        ReviewedWork.arrange(shell);
        Tree shown = kanban("show", 1, "--json").ok().json();
        assertEquals("kanban-task-1", shown.get("branch"));
        assertTrue(shown.text("base").matches("\\p{XDigit}{40}")
                && Files.isDirectory(Path.of(shown.text("workspace_path"))));
        assertTrue(kanban("diff", 1).ok().out().endsWith(" first\n+work\n"));
        assertTrue(
                kanban("diff", 1, "--stat", "--json").ok().json().text("diff").contains("1 insertion"));

        kanban("request-changes", 1, "Say more.", "--at", "notes:3").fails(2, "ends at line 2");
        kanban("request-changes", 1, "Say more.", "--at", "notes:2").ok();
        assertTrue(
                kanban("context", 1).ok().out().contains("Say more.\n\nAt notes:2:\n     1 | first\n>    2 | work\n"));
        ReviewedWork.dispatch(shell);
        assertTrue(kanban("diff", 1, "--since-review").ok().out().endsWith(" work\n+work\n"));

        kanban("approve", 1, "--squash").fails(2, "--squash needs --merge");
        kanban("approve", 1, "--merge", "--into", "nowhere").fails(5, "no local branch");
        assertEquals(
                "ready", kanban("approve", 1, "--merge", "--json").ok().json().get("status"));
        kanban("approve", 1).fails(4, "already approved to merge into main");
        assertTrue(kanban("why", 1).ok().out().contains("the approved merge into main"));
        ReviewedWork.dispatch(shell);
        assertTrue(kanban("show", 1).ok().out().matches("(?s).*Merge +merged: \\w+ into main as .*"));
        assertEquals("first\nwork\nwork\n", Files.readString(folder.resolve("repository/notes")));
    }

    @Test
    void severalTasksAreApprovedTogetherOrNotAtAll() {
        for (int id = 1; id <= 2; id++) {
            kanban("create", "card", "--review").ok();
            kanban("complete", id).ok();
        }
        kanban("create", "not yet").ok();

        kanban("approve", 1, 2, 3).fails(4, "not in review");
        kanban("diff", 1).fails(4, "no worktree");
        kanban("approve", 1, 2, "--comment", "fine").ok();
        assertEquals(TaskStatus.DONE, board.tasks().get(1).status());
        assertEquals("fine", board.tasks().comments(2).get(0).text());
    }

    @Test
    void aLanesDefaultsShowInItsTasksUntilTheyAreUnset() {
        kanban("lane", "set", "a", "--copy", "../up").fails(2, "inside the project");
        kanban("lane", "set", "a", "--workspace", "worktree:task:1").fails(2, "worktree:parents");
        kanban("lane", "set", "a", "--verify", "make", "--env", "KEY=secret", "--", "true")
                .ok();
        long id = kanban("create", "work", "--lane", "a").id();

        assertEquals(Optional.of("make"), board.tasks().get(id).verify());
        assertTrue(kanban("lane", "list").ok().out().contains("--verify make --env KEY -- true"));
        assertFalse(kanban("export").ok().out().contains("secret"));
        kanban("lane", "set", "a", "--unset", "verify", "--unset", "env").ok();
        assertEquals(
                List.of(Optional.empty(), Map.of()),
                List.of(board.tasks().get(id).verify(), board.tasks().get(id).env()));
    }
}
