package io.kanban.cli.command.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** {@code report} and {@code context}. */
public class SummaryCommandsTest extends CommandTest {
    private long create(String key, String... parents) {
        NewTask.Builder task = NewTask.titled(key).key(key).batch("b");
        List.of(parents).forEach(task::after);
        return board.tasks().create(task.build()).id();
    }

    private void run(long id, int seconds, String result) {
        Claim claim = board.claims().claimTask(id, ClaimRequest.any());
        clock.advance(Duration.ofSeconds(seconds));
        board.claims().complete(claim.ref(), result);
    }

    @Test
    void theCriticalPathIsTheLongestChainWhateverTheIds() {
        long join = create("join");
        long start = create("start");
        long slow = create("slow", "start");
        long quick = create("quick", "start");
        board.tasks().link(slow, join);
        board.tasks().link(quick, join);
        run(start, 1, null);
        run(slow, 30, null);
        run(quick, 2, null);
        run(join, 4, null);

        Tree report = kanban("report", "--batch", "b", "--json").ok().json();

        assertEquals(
                List.of("start", "slow", "join"), report.at("critical_path").each("title"));
        assertEquals(
                List.of(35L, 37L, 4L),
                List.of(report.get("critical_path_seconds"), report.get("elapsed_seconds"), report.get("total")));
        kanban("report").prints("4 tasks: 4 done", "Critical path, 35s");
    }

    @Test
    void rootFailuresComeWithTheirLogsAndWhatTheyCost() throws IOException {
        kanban("create", "compile", "--key", "compile", "--batch", "b", "--max-attempts", 1, "--", "cc")
                .ok();
        create("test", "compile");
        create("ship", "test", "compile");
        long dropped = create("dropped");
        create("after-dropped", "dropped");
        long unneeded = create("unneeded");
        long asking = create("asking");
        Dispatching dispatcher = new Dispatching(board);
        dispatcher.end(dispatcher.start("early\n" + "noise\n".repeat(50) + "main.c:3: error\n"), 2);
        board.tasks().cancel(List.of(dropped, unneeded));
        board.claims().block(ClaimRef.withoutToken(asking), "Which key?");

        Tree report = kanban("report", "--batch", "b", "--json").ok().json();

        assertEquals(List.of("compile", "dropped"), report.at("failures").each("task.title"));
        assertEquals(List.of(2L, 1L), report.at("failures").each("skipped"));
        assertEquals("noise\n".repeat(9) + "main.c:3: error\n", report.get("failures.0.log_tail"));
        assertEquals(List.of(asking), report.get("needs_person"));
        kanban("report", "--batch", "b")
                .prints(
                        "exit code 2",
                        "│ main.c:3: error",
                        "2 tasks skipped",
                        "Which key?",
                        "retry --failed --batch b");
        kanban("report", "--batch", "none").fails(5, "none");
    }

    @Test
    void anEmptyBoardHasAReport() {
        kanban("report").ok().prints("0 tasks");
        assertNull(kanban("report", "--json").ok().json().get("elapsed_seconds"));
    }

    @Test
    void contextHandsOverResultsErrorsAndComments() throws IOException {
        run(create("research"), 1, "use ``` fences\n# Not a heading");
        long id = kanban("create", "write", "--body", "Write it up.", "--after", 1, "--", "agent")
                .id();
        Dispatching dispatcher = new Dispatching(board);
        dispatcher.end(dispatcher.start("assertion failed\n"), 3);
        board.tasks().comment(id, "Mind the tone.");

        kanban("context", id)
                .ok()
                .prints(
                        "# Task 2: write",
                        "Write it up.",
                        "````\nuse ``` fences\n# Not a heading\n````",
                        "Attempt 1: failed, exit code 3",
                        "assertion failed",
                        "Mind the tone.");
        Tree json = kanban("context", id, "--json").ok().json();
        assertEquals(
                List.of(false, 3L, "assertion failed\n"),
                List.of(json.get("truncated"), json.get("runs.0.exit_code"), json.get("log_tail")));
    }

    @Test
    void contextKeepsToItsSizeAndMarksEveryCut() {
        run(create("big"), 1, "😀".repeat(100_000));
        run(create("small"), 1, "a short result");
        long id = board.tasks()
                .create(NewTask.titled("join")
                        .body("é\033".repeat(50_000))
                        .after(1)
                        .after(2)
                        .build())
                .id();
        IntStream.range(0, 30).forEach(n -> board.tasks().comment(id, "comment " + n + " " + "x".repeat(300)));

        for (int limit : List.of(700, 3_000, 20_001)) {
            Result markdown = kanban("context", id, "--max-bytes", limit).ok().prints("characters cut]", "Cut to fit");
            Result json = kanban("context", id, "--max-bytes", limit, "--json").ok();
            for (Result result : List.of(markdown, json)) {
                int size = result.out().getBytes(StandardCharsets.UTF_8).length;
                assertTrue(size <= limit && size > limit * 0.8, size + " bytes of " + limit);
                assertFalse(result.out().contains("?"), "half a character");
            }
            assertEquals(true, json.json().get("truncated"));
            assertEquals(
                    30L,
                    json.json().at("comments").each("text").size()
                            + (Long) json.json().get("omitted.comments"));
        }
        kanban("context", id, "--max-bytes", 5_000).prints("a short result", "comment 29", "earlier left out");
        kanban("context", id, "--max-bytes", 10).fails(2, "needs at least");
    }
}
