package io.kanban.cli.command.task;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.spi.Attempt;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands that act on a filter's matches, and {@code batches}. */
public class FilterCommandsTest extends CommandTest {
    @BeforeEach
    void createTasks() {
        kanban("create", "--batch", "b", "--key", "one", "--label", "x", "--max-attempts", 1, "--", "true")
                .ok();
        kanban("create", "--batch", "b", "--key", "two", "--lane", "slow", "--", "true")
                .ok();
        kanban("create", "loose", "--label", "x").ok();
    }

    @Test
    void eachSaysHowManyItChanged() {
        assertEquals(
                "edited 2 tasks\n",
                kanban("edit", "--with-label", "x", "--priority", 4).ok().out());
        assertEquals(
                "cancelled 1 task\n",
                kanban("cancel", "--batch", "b", "--label", "x", "--wait").ok().out());
        assertEquals(
                "retried 0 tasks\n",
                kanban("retry", "--failed", "--batch", "b").ok().out());
        assertEquals("retried 1 task\n", kanban("retry", "--batch", "b").ok().out());
        assertEquals(
                List.of(1L, 2L),
                kanban("cancel", "--batch", "b", "--json").ok().json().each("id"));
        assertEquals(
                "archived 1 task\n", kanban("archive", "--lane", "slow").ok().out());
        assertEquals(
                List.of(),
                kanban("archive", "--lane", "slow", "--json").ok().json().value());

        kanban("gc", "--batch", "b").ok().prints("Removed 0 tasks").says("--older-than 0");
        kanban("gc", "--batch", "b", "--older-than", 0).ok().prints("Removed 2 tasks");
        assertEquals(4, board.tasks().get(3).priority());
    }

    @Test
    void anEditTellsOfTheTasksThatItLeft() {
        board.claims().claimTask(1, ClaimRequest.any());

        kanban("edit", "--in-batch", "b", "--timeout", "1h")
                .ok()
                .prints("edited 1 task")
                .says("left 1 task unchanged");
        kanban("edit", "--in-lane", "slow", "--lane", "fast").ok();
        assertEquals("fast", board.tasks().get(2).lane());
    }

    @Test
    void aMistakeChangesNothing() {
        long before = board.events().latestId();
        for (String verb : List.of("cancel", "retry", "archive", "wait", "logs")) {
            kanban(verb).fails(2, "--batch");
            kanban(verb, 1, "--batch", "b").fails(2, "not both");
            kanban(verb, "--batch", "typo").fails(5, "no batch 'typo'");
            kanban(verb, "--batch", "").fails(2, "batch");
        }
        kanban("stats", "--batch", "typo").fails(5, "no batch");
        kanban("gc", "--batch", "typo").fails(5, "no batch");
        kanban("edit", "--batch", "b").fails(2, "--in-batch");
        kanban("edit", "--in-batch", "b", "--key", "k").fails(2, "a key belongs to one task");
        kanban("edit", "--in-batch", "b", "--priority", 1, "--if-version", 1).fails(2, "not both");
        shell.with("KANBAN_TASK", "1").run("retry", "--batch", "b", "--force").fails(4, "its own task");
        assertEquals(before, board.events().latestId());
    }

    @Test
    void downstreamRerunsWhatHadSucceeded() {
        kanban("link", 1, 2).ok();
        kanban("complete", 1, "--force").ok();
        kanban("complete", 2, "--force").ok();

        kanban("retry", "b/one", "--downstream", "--fresh").ok();

        assertEquals(TaskStatus.TODO, board.tasks().get(2).status());
    }

    @Test
    void waitStatsAndBatchesSeeOnlyTheMatches() {
        kanban("complete", 2, "--force").ok();

        kanban("wait", "--lane", "slow").ok();
        kanban("wait", "--label", "x", "--timeout", 0).exits(124);
        kanban("wait", "--label", "none").ok().says("no task matches");
        kanban("stats", "--label", "x").ok().prints("2 tasks: 2 ready");
        kanban("create", "later", "--batch", "c", "--triage").ok();
        kanban("batches").ok().prints("VERDICT", "running", "1 ready, 1 done");
        Tree newest = kanban("batches", "--limit", 1, "--json").ok().json();
        assertEquals(List.of(List.of("c"), List.of("blocked")), List.of(newest.each("name"), newest.each("verdict")));
    }

    @Test
    void logsArePrintedWholeUnderHeadings() throws IOException {
        kanban("logs", "--batch", "b").ok().says("no match has run yet");
        Dispatching dispatcher = new Dispatching(board);
        dispatcher.end(dispatcher.start("first\nno line feed"), 1);
        Attempt second = dispatcher.start("second\n");

        assertEquals(
                "==> 1 b/one (failed) <==\nno line feed\n==> 2 b/two (running) <==\nsecond\n",
                kanban("logs", "--batch", "b", "--tail", 1).ok().out());
        assertEquals(
                "second\n",
                kanban("logs", "--lane", "slow", "--json").ok().json().get("text"));

        try (Running following = shell.start("logs", "--batch", "b", "--follow")) {
            following.awaitOut("no line feed");
            assertFalse(following.out().contains("second"));
            dispatcher.end(second, 0);
            assertTrue(following.result().ok().out().endsWith("==> 2 b/two (completed) <==\nsecond\n"));
        }
    }

    @Test
    void envCopiesTheCallersValue() {
        shell = shell.with("DAY", "a \"b\" $(c)").with("EMPTY", "");

        long id = kanban("create", "x", "--env", "DAY", "--env=EMPTY").id();
        shell.withStdin("{\"key\":\"row\",\"title\":\"t\",\"env\":{\"DAY\":\"own\",\"B\":\"kept\"}}")
                .run("import", "-", "--env", "DAY", "--env", "C=1=2")
                .ok();

        assertEquals(
                Map.of("DAY", "a \"b\" $(c)", "EMPTY", ""),
                board.tasks().get(id).env());
        assertEquals(
                Map.of("DAY", "a \"b\" $(c)", "B", "kept", "C", "1=2"),
                board.tasks().get("row").env());
        kanban("create", "x", "--env", "UNSET").fails(2, "'UNSET' is not in your environment");
    }

    @Test
    void otherToolsVerbsLeadToTheRightCommand() {
        Map.of("ls", "list", "add", "create", "rm", "cancel", "done", "complete", "kill", "cancel")
                .forEach((typed, meant) -> kanban(typed, 1).fails(2, "did you mean " + meant));
    }
}
