package io.kanban.cli.command.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The commands that only read. */
public class ViewCommandsTest extends CommandTest {
    private static final String HOSTILE = "a\033[2J\rb\u009b" + (char) 0x202E;

    @Test
    void listFiltersAndOrders() {
        kanban("create", "one", "--lane", "x", "--label", "red").ok();
        kanban("create", "two", "--batch", "b", "--triage").ok();
        kanban("create", "three").ok();
        board.tasks()
                .archive(
                        board.tasks().cancel(List.of(3L)).stream().map(Task::id).toList());

        assertEquals(
                List.of(
                        "ID  STATUS  LANE     PRI  AGE  TITLE",
                        "1   ready   x        0    0s   one  [red]",
                        "2   triage  default  0    0s   two"),
                kanban("list").ok().lines());
        assertEquals(
                List.of(1L, 2L, 3L),
                kanban("list", "--archived", "--json").json().each("id"));
        assertEquals(
                "1\n2\n", kanban("list", "--ids", "--status", "ready,triage").out());
        assertEquals(
                "1\n", kanban("list", "--ids", "--lane", "x", "--label", "red").out());
        assertEquals("2\n", kanban("list", "--ids", "--batch", "b").out());
        assertEquals("2\n", kanban("list", "--ids", "--newest", "--limit", 1).out());
        assertEquals("[]\n", kanban("list", "--json", "--status", "done").out());
        assertEquals(new Result(0, "", ""), kanban("list", "--status", "done"));
        kanban("list", "--status", "open").fails(2, "--status", "'open'", "triage");
        kanban("list", "--limit", -1).fails(2, "--limit");
    }

    @Test
    void listPrintsEveryMatch() {
        board.tasks()
                .createAll(IntStream.range(0, 2_100)
                        .mapToObj(n -> NewTask.titled("task " + n).build())
                        .toList());

        assertEquals(2_101, kanban("list").lines().size());
        assertEquals(
                LongStream.rangeClosed(1, 2_100).boxed().toList(),
                kanban("list", "--json").json().each("id"));
    }

    @Test
    void colourAndCutsAreForTerminalsOnly() {
        String title = "long ".repeat(40) + "end";
        kanban("create", title).ok();

        assertFalse(kanban("list").prints(title).out().contains("\033"));
        shell.withTerminal(60).run("list").prints("\033[", "…");
        for (String verb : List.of("list", "board")) {
            Result plain =
                    shell.withTerminal(60).with("NO_COLOR", "1").run(verb).prints("long");
            assertTrue(
                    plain.lines().stream().allMatch(line -> line.length() <= 60 && !line.contains("\033")),
                    plain.out());
        }
    }

    @Test
    void controlCharactersAreEscapedEverywhereAndNothingIsChanged() {
        long id = board.tasks()
                .create(NewTask.titled(HOSTILE)
                        .body(HOSTILE)
                        .payload(HOSTILE)
                        .env("A", HOSTILE)
                        .shell(HOSTILE)
                        .build())
                .id();
        long child =
                board.tasks().create(NewTask.titled("child").after(id).build()).id();
        board.tasks().comment(id, HOSTILE);
        board.claims()
                .failPermanently(
                        board.claims().claimTask(id, ClaimRequest.any()).ref(), HOSTILE);
        board.lanes().set("x", lane -> lane.command(List.of(HOSTILE)));
        long before = board.events().latestId();

        for (String line : List.of(
                "list",
                "board",
                "report",
                "events",
                "graph",
                "lane list",
                "show " + id,
                "show " + child,
                "why " + child,
                "context " + id)) {
            String shown = shell.withTerminal(200)
                    .with("NO_COLOR", "1")
                    .run((Object[]) line.split(" ", -1))
                    .ok()
                    .prints("x1b")
                    .out();
            assertTrue(shown.chars().noneMatch(c -> c == 0x202E || (c != '\n' && Character.isISOControl(c))), line);
        }

        assertEquals(HOSTILE, kanban("show", id, "--json").json().get("title"));
        assertFalse(kanban("show", HOSTILE).fails(5).err().contains("\033"));
        assertEquals(before, board.events().latestId());
    }

    @Test
    void showHasRunsCommentsAndChildren() {
        kanban("create", "parent", "--key", "p", "--body", "line 1\nline 2").ok();
        kanban("create", "child", "--after", "p").ok();
        kanban("claim", "p", "--worker", "w1").ok();
        kanban("comment", "p", "hello").ok();

        Tree shown = kanban("show", "p", "--json").ok().json();

        assertEquals(
                "id task_id number worker host pid outcome exit_code error started_at ended_at lease_expires_at result",
                String.join(" ", shown.at("runs.0").names()));
        assertEquals("hello", shown.get("comments.0.text"));
        assertEquals(List.of(2L), shown.get("children"));
        kanban("show", "p").prints("Task 1: parent", "running", "  line 1\n  line 2\n", "child", "w1", "hello");
        kanban("show", "99999999999999999999").fails(2, "too large");
        assertEquals(List.of(1L), kanban("why", 2, "--json").json().get("waiting_for"));
    }

    @Test
    void statsCountEveryStatus() {
        kanban("create", "a").ok();
        clock.advance(Duration.ofSeconds(90));
        kanban("stats").prints("1 task: 1 ready", "1m30s", "No dispatcher");
        new Dispatching(board).announce();

        Tree stats = kanban("stats", "--json").ok().json();

        assertEquals(
                List.of("counts", "lanes", "oldest_ready_age_seconds", "dispatchers", "workers", "longest_queues"),
                stats.names());
        assertEquals(10, stats.at("counts").names().size());
        assertEquals(
                List.of(1L, 90L, 2L),
                List.of(
                        stats.get("lanes.0.counts.ready"),
                        stats.get("oldest_ready_age_seconds"),
                        stats.get("dispatchers.0.workers")));
        kanban("stats").prints("2 workers");
    }

    @Test
    void theBoardSaysWhatItLeavesOut() {
        board.tasks()
                .createAll(IntStream.range(0, 3)
                        .mapToObj(n -> NewTask.titled("card").build())
                        .toList());

        assertEquals(
                List.of("READY (3)", "  1 card", "  … 2 more", "RUNNING (0)", "DONE (0)"),
                kanban("board", "--limit", 1).ok().lines());
        assertTrue(shell.withTerminal(80)
                .with("NO_COLOR", "1")
                .run("board")
                .lines()
                .get(0)
                .matches("READY \\(3\\) +RUNNING \\(0\\) +DONE \\(0\\)"));
        assertEquals(
                List.of(1L, 2L, 3L),
                kanban("board", "--json").json().at("columns.2.tasks").each("id"));
        kanban("board", "--batch", "none").fails(5);
    }

    @Test
    void aWatchedBoardRedraws() {
        try (Running watch = shell.withTerminal(80).start("board", "--watch")) {
            watch.awaitOut("READY (0)");
            kanban("create", "fresh").ok();
            watch.awaitOut("1 fresh");
            assertTrue(watch.out().contains("\033[H"));
        }
    }

    @Test
    void eventsResumeAndFollow() {
        kanban("create", "a").ok();
        kanban("create", "b").ok();
        Tree first = Tree.parse(kanban("events", "--json").ok().lines().get(0));

        assertEquals(List.of("id", "task_id", "run_id", "kind", "actor", "at", "data"), first.names());
        assertEquals(
                2L,
                kanban("events", "--json", "--since", first.get("id")).json().get("task_id"));
        kanban("events", 9).fails(5);
        kanban("events", "--since", "yesterday").fails(2, "--since");
        try (Running follow = shell.start("events", 1, "--follow", "--json")) {
            follow.awaitOut("created");
            kanban("cancel", 2, 1).ok();
            follow.awaitOut("cancelled");
            assertEquals(
                    List.of(1L, 1L),
                    follow.out()
                            .lines()
                            .map(line -> Tree.parse(line).get("task_id"))
                            .toList());
        }
    }

    @Test
    void waitExitsByTheOutcome() {
        kanban("create", "a", "--batch", "b").ok();
        kanban("create", "b", "--batch", "b", "--after", 1).ok();

        kanban("wait", 1, "--timeout", "10ms").fails(124, "Timed out", "1 ready");
        try (Running waiting = shell.start("wait", 1)) {
            waiting.awaitWaiting();
            kanban("complete", 1).ok();
            assertEquals(new Result(0, "", ""), waiting.result());
        }
        kanban("block", 2, "a question").ok();
        assertEquals(
                1L, kanban("wait", "--batch", "b", "--json").exits(1).json().get("counts.blocked"));
        kanban("wait", "--batch", "none").fails(5);
        kanban("wait", 1, 9).fails(5);
        kanban("wait").fails(2);
    }

    @Test
    void graphsQuoteTitlesAndDrawParentsOutsideTheFilter() {
        kanban("create", "say \"hi\" <b>\\").ok();
        kanban("create", "second", "--after", 1, "--lane", "x").ok();
        kanban("create", "third", "--after-any", 2, "--lane", "x").ok();

        kanban("graph", "--lane", "x")
                .ok()
                .prints("label=\"1: say \\\"hi\\\" <b>\\\\\\nready\"", "1 -> 2;", "2 -> 3 [style=dashed];");
        kanban("graph", "--format", "mermaid")
                .ok()
                .prints("t1[\"1: say #34;hi#34; #60;b#62;#92;<br>ready\"]", "t1 --> t2", "t2 -.-> t3");
        assertEquals(
                List.of(false, true),
                kanban("graph", "--json").json().at("edges").each("any"));
        kanban("graph", "--format", "svg").fails(2, "dot or mermaid");
    }
}
