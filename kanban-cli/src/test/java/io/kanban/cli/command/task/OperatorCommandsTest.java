package io.kanban.cli.command.task;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.spi.Attempt;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Moving tasks, changing them, and setting limits. */
public class OperatorCommandsTest extends CommandTest {
    private long createFailed(String lane, String batch) {
        long id = board.tasks()
                .create(NewTask.titled("doomed").lane(lane).batch(batch).build())
                .id();
        board.claims()
                .failPermanently(
                        board.claims().claimTask(id, ClaimRequest.any()).ref(), "boom");
        return id;
    }

    @Test
    void severalTasksChangeTogetherOrNotAtAll() {
        kanban("create", "a", "--triage", "--key", "a").ok();
        kanban("create", "b", "--triage").ok();
        kanban("create", "c").ok();

        kanban("promote", 1, 2, 3).fails(4);
        kanban("cancel", 1, 99).fails(5, "99");
        assertEquals(TaskStatus.TRIAGE, board.tasks().get(1).status());

        assertEquals(
                List.of("ready", "ready"),
                kanban("promote", "a", 1, 2, "--json").ok().json().each("status"));
        kanban("archive", 1).fails(4);
        shell.withTerminal(80)
                .with("NO_COLOR", "1")
                .run("cancel", 1, 2)
                .ok()
                .says("Task 1 is now cancelled: a", "Task 2");
        assertEquals(List.of(true), kanban("archive", 1, "--json").ok().json().each("archived"));
        kanban("retry", 1).ok();
        assertEquals(TaskStatus.READY, board.tasks().get(1).status());
    }

    @Test
    void retryFailedKeepsToItsFilter() {
        long wanted = createFailed("a", "night");
        createFailed("b", "night");
        createFailed("a", "day");

        assertEquals(
                List.of(wanted),
                kanban("retry", "--failed", "--batch", "night", "--lane", "a", "--json")
                        .ok()
                        .json()
                        .each("id"));
        assertEquals(
                2, kanban("retry", "--failed", "--json").ok().json().each("id").size());
        assertEquals("[]\n", kanban("retry", "--failed", "--json").ok().out());
        kanban("retry", "--failed", "--batch", "nihgt").fails(5, "nihgt");
        kanban("retry").fails(2);
        kanban("retry", 1, "--failed").fails(2);
        kanban("retry", 1, "--lane", "a").fails(2);
    }

    @Test
    void cancelWaitsUntilTheWorkerIsGone() throws IOException {
        long id = kanban("create", "--", "sleep", "100").id();
        Dispatching dispatcher = new Dispatching(board);
        Attempt attempt = dispatcher.start("");

        try (Running cancel = shell.start("cancel", id, "--wait")) {
            await().until(() -> cancel.err().contains("none is running"));
            cancel.awaitWaiting();
            assertEquals(TaskStatus.CANCELLED, board.tasks().get(id).status());
            dispatcher.end(attempt, 143);
            cancel.result().ok();
        }
    }

    @Test
    void cancelGivesUpWaitingButStaysCancelled() throws IOException {
        long id = kanban("create", "--", "sleep", "100").id();
        new Dispatching(board).start("");

        kanban("cancel", id, "--wait", "--timeout", "1ms").fails(124, "has not ended");

        assertEquals(TaskStatus.CANCELLED, board.tasks().get(id).status());
    }

    @Test
    void editChangesOnlyWhatIsGiven() {
        kanban("create", "old", "--label", "a", "--timeout", "5m", "--env", "A=1", "--body", "kept", "--review")
                .ok();

        Tree added = kanban("edit", 1, "--title", "new", "--label", "b", "--json", "--", "make")
                .ok()
                .json();
        Tree cleared = kanban(
                        "edit", 1, "--label", "c", "--unset", "labels", "--unset", "timeout", "--unset", "env",
                        "--unset", "review", "--json")
                .ok()
                .json();

        assertEquals(
                List.of("new", List.of("a", "b"), 300L),
                List.of(added.get("title"), added.get("labels"), added.get("timeout_seconds")));
        assertEquals(
                List.of(List.of("c"), Map.of(), false, "kept", List.of("make")),
                List.of(
                        cleared.get("labels"),
                        cleared.get("env"),
                        cleared.get("review"),
                        cleared.get("body"),
                        cleared.get("command")));
        assertNull(cleared.get("timeout_seconds"));
        kanban("edit", 1, "--priority", 1, "--if-version", added.get("version")).fails(4);
        kanban("edit", 1, "--priority", 1, "--if-version", cleared.get("version"))
                .ok();
        kanban("edit", 1).fails(2, "nothing to change");
        kanban("edit", 1, "--unset", "colour").fails(2, "colour");
    }

    @Test
    void linksGateAndRefuseCycles() {
        kanban("create", "a", "--key", "a").ok();
        kanban("create", "b", "--key", "b").ok();

        assertEquals("todo", kanban("link", "a", "b", "--json").ok().json().get("status"));
        kanban("link", "b", "a").fails(4, "cycle");
        assertEquals("ready", kanban("unlink", "a", "b", "--json").ok().json().get("status"));
        assertEquals(
                List.of(1L),
                kanban("link", "a", "b", "--any", "--json").ok().json().get("after_any"));
    }

    @Test
    void lanesKeepTheSettingsThatAreNotGiven() {
        kanban(
                        "lane",
                        "set",
                        "img",
                        "--limit",
                        1,
                        "--timeout",
                        "5m",
                        "--must-report",
                        "--cwd",
                        "work",
                        "--",
                        "resize",
                        "--json",
                        "a b")
                .ok();

        Tree lane = kanban("lane", "--json", "set", "img", "--unset", "timeout", "--lease", "30")
                .ok()
                .json();

        assertEquals(
                List.of(
                        1L,
                        true,
                        30L,
                        List.of("resize", "--json", "a b"),
                        folder.resolve("work").toString()),
                List.of(
                        lane.get("limit"),
                        lane.get("must_report"),
                        lane.get("lease_seconds"),
                        lane.get("command"),
                        lane.get("cwd")));
        assertNull(lane.get("timeout_seconds"));
        kanban("lane", "list").ok().prints("img", "--lease 30s", "-- resize --json 'a b'");
        kanban("lane", "set", "img", "--limit", -1).fails(2, "limit");
        kanban("lane", "rm", "img").ok();
        assertEquals("[]\n", kanban("lane", "list", "--json").ok().out());
    }

    @Test
    void pausesAndLimitsBindClaims() {
        kanban("create", "a", "--resource", "gpu").ok();
        kanban("create", "b", "--resource", "gpu").ok();

        kanban("lane", "pause", "default").ok();
        kanban("claim").fails(3);
        kanban("lane", "list").prints("paused");
        kanban("lane", "resume", "default").ok();
        kanban("claim").ok();
        kanban("why", 2).prints("Task 2 (ready, b): ", "resource gpu", "\n  Task 1 (running, a): ");
        kanban("resource", "set", "gpu", "--limit", 2).ok();
        kanban("claim").ok();

        assertEquals(List.of(2L), kanban("resource", "list", "--json").json().each("in_use"));
        kanban("resource", "list").prints("gpu");
        kanban("resource", "set", "gpu").fails(2, "--limit");
        kanban("lane", "rm", "default").fails(4);
    }

    @Test
    void aMisspeltLaneIsPointedOutAndAllLanesCanBeResumed() {
        kanban("create", "t", "--lane", "images").ok();
        assertEquals("", kanban("lane", "pause", "images").ok().err());
        kanban("lane", "pause", "imgaes").ok().says("did you mean images");
        kanban("lane", "resume").fails(2, "--all");
        kanban("lane", "resume", "--all", "--json").ok().prints("images", "imgaes");
        kanban("claim").ok();
    }
}
