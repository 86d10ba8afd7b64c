package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Kanban;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Programs;
import io.kanban.it.Result;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A dispatcher whose directory is moved or removed ends by itself, and says why. */
class VanishedBoardIT extends DispatchTestBase {
    @Test
    void theWorkersOfAMovedBoardRunOnAndTheirExitsAreKept() {
        long good = add(shell(UNTIL_RELEASED));
        long bad = add(shell(UNTIL_RELEASED + "; exit 3").maxAttempts(1));
        Background dispatcher = dispatch("--workers=2");
        ProcessHandle worker = awaitWorker(good, 1);
        awaitWorker(bad, 1);
        board.close();
        sandbox.shell("mkdir elsewhere; mv .kanban elsewhere").ok();
        Path moved = sandbox.dir().resolve("elsewhere");

        sandbox.kanban("stop", "--timeout=1m").in(moved).ok();
        assertTrue(dispatcher.finish().expect(7).err().contains("was moved to " + moved), dispatcher.err());
        assertTrue(sandbox.kanban("status").in(moved).ok().out().contains("2 workers left running"));
        assertTrue(isAlive(worker));
        assertFalse(Files.exists(sandbox.board()));

        sandbox.write("released", "");
        sandbox.kanban("stop", "--drain").in(moved).ok();
        board = Kanban.open(moved.resolve(".kanban"));
        assertEquals(List.of("completed"), outcomes(good));
        assertEquals(3, runs(bad).get(0).exitCode().orElseThrow());
    }

    @Test
    void afterGitCleanTheWorkersAreEndedAndInitWorksBesideTheWorktreesThatGitSpared() {
        Programs.require("git");
        sandbox.shell("git init -q; git -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m start")
                .ok();
        long id = add(shell("echo work >unsaved; sleep 600").workspace("worktree"));
        Background dispatcher = dispatch();
        ProcessHandle worker = awaitWorker(id, 1);
        Path unsaved = sandbox.board().resolve("workspaces/" + id + "/unsaved");
        eventually().until(() -> Files.exists(unsaved));
        board.close();
        // It complains if the dispatcher happens to replace a file under it.
        sandbox.shell("git clean -xdf || git clean -xdf").ok();

        Result end = dispatcher.finish().expect(7);
        assertTrue(end.err().contains("was removed") && end.err().contains("kanban init"), end.err());
        assertFalse(isAlive(worker));

        sandbox.kanban("init").ok();
        board = Kanban.open(sandbox.board());
        long next = add(shell("true").workspace("worktree"));
        sandbox.kanban("dispatch", "--until-idle").ok();
        assertEquals(TaskStatus.DONE, board.tasks().get(next).status());
        sandbox.kanban("gc", "--older-than=0").ok();
        assertTrue(Files.exists(unsaved));
        assertEquals("", sandbox.program("git", "status", "--porcelain").ok().out());
    }

    @Test
    void aHostThatLosesItsStateDirectoryHandsItsTasksBack() {
        String url = PostgresCluster.shared().newBoardUrl();
        board.close();
        board = Kanban.at(url)
                .environment(Map.of(
                        "KANBAN_STATE_DIR", sandbox.dir().resolve("observer").toString()))
                .openOrCreate();
        long id = add(shell("sleep 600"));
        Background dispatcher = sandbox.kanban("dispatch")
                .env("KANBAN_BOARD", url)
                .env("KANBAN_STATE_DIR", sandbox.dir().resolve("state").toString())
                .start();
        ProcessHandle worker = awaitWorker(id, 1);
        sandbox.shell("mv state gone; rm -r gone || rm -r gone").ok();

        assertTrue(dispatcher.finish().expect(7).err().contains("was removed"), dispatcher.err());
        assertFalse(isAlive(worker));
        assertEquals(List.of("interrupted"), outcomes(id));
    }
}
