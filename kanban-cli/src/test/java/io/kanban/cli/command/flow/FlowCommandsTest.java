package io.kanban.cli.command.flow;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Task;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Shell;
import io.kanban.cli.testing.Tree;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class FlowCommandsTest extends CommandTest {
    /** A shell that holds the claim on this task. */
    private Shell working(long id) {
        String token = board.claims().claimTask(id, ClaimRequest.any()).token();
        return shell.with("KANBAN_TASK", Long.toString(id)).with("KANBAN_TOKEN", token);
    }

    private Shell workingOnANewTask() {
        return working(kanban("create", "order", "--key", "order").id());
    }

    @Test
    void spawnsOneForEachLineAndNoneTwice() {
        Shell worker = workingOnANewTask();
        String lines = "a b\n\n$(x);'\r\na b";
        Result first = worker.withStdin(lines)
                .run("spawn", "--each", "--", "cp", "{}", "{}.bak")
                .ok();
        assertEquals(List.of("2", "3", "4"), first.lines());
        assertEquals(List.of("cp", "$(x);'", "$(x);'.bak"), board.tasks().get(3).command());
        assertEquals(
                first.out(),
                worker.withStdin(lines)
                        .run("spawn", "--each", "--", "cp", "{}", "{}.bak")
                        .ok()
                        .out());

        Tree named = worker.withStdin("x\0two\nlines\0")
                .run("spawn", "do {}", "--each", "-0", "--json", "--", "wc")
                .ok()
                .json();
        assertEquals(List.of(5L, 6L), named.get("ids"));
        assertEquals(List.of("wc", "two\nlines"), board.tasks().get(6).command());
        assertEquals("do x", board.tasks().get(5).title());
        assertEquals("", worker.run("spawn", "--each", "--", "true").ok().out());
    }

    @Test
    void refusesABadSpawnAndCreatesNothing() {
        Shell worker = workingOnANewTask();
        worker.withStdin("a\nb\0c").run("spawn", "--each", "--", "true").fails(2, "line 2", "-0");
        worker.withStdin(new ByteArrayInputStream(new byte[] {'a', '\n', -1}))
                .run("spawn", "--each", "--", "true")
                .fails(2, "line 2", "UTF-8");
        worker.withStdin("a\n7")
                .run("spawn", "--each", "--key", "{}", "--", "true")
                .fails(2, "item 2", "all digits");
        worker.run("spawn", "--each", "--key", "k", "--", "true").fails(2, "{}");
        worker.run("spawn", "--each", "--shell", "echo {}").fails(2, "after --");
        worker.run("spawn", "--file", "-", "--", "true").fails(2, "from the file");
        worker.run("spawn", "x", "--after", "order").fails(4, "cycle");
        worker.with("KANBAN_TOKEN", "stale").run("spawn", "x").fails(4, "not current");
        shell.run("spawn", "x").fails(2, "--task");
        shell.run("spawn", "x", "--task", "order").fails(4, "--token");
        assertEquals(0, board.tasks().subtasks(1).count());
    }

    @Test
    void spawnsAPipelineWhoseNamesAreItsOwn() throws IOException {
        kanban("create", "unrelated", "--key", "build").ok();
        Files.writeString(folder.resolve("plan.yaml"), """
                params: {DATE: }
                tasks:
                  test: {after: [build], run: make test}
                  build: {run: make, matrix: {OS: [debian, alpine]}}
                """);
        Shell worker = working(
                kanban("create", "planner", "--batch", "b", "--priority", 4).id());
        worker.run("spawn", "--file", "plan.yaml").fails(2, "DATE");
        Result spawned = worker.run("spawn", "--file", "plan.yaml", "--env", "DATE=today", "--lane", "ci")
                .ok();

        List<Task> subtasks = board.tasks().subtasks(2).toList();
        assertEquals(3, subtasks.size());
        Task test = board.tasks().get("b/task-2/test");
        assertEquals(
                List.of(2, "ci", 4, "today"),
                List.of(
                        test.after().size(),
                        test.lane(),
                        test.priority(),
                        test.env().get("DATE")));
        assertEquals(
                spawned.out(),
                worker.run("spawn", "--file", "plan.yaml", "--env", "DATE=today", "--lane", "ci")
                        .ok()
                        .out());
    }

    @Test
    void awaitExitsAsTheWaitStands() {
        Shell worker = workingOnANewTask();
        worker.run("await").fails(2, "one of");
        worker.run("await", "--subtasks", "--for", "1s").fails(2, "one of");
        worker.run("await", "--signal", "shipped").fails(3, "suspended");
        worker.run("await", "--signal", "shipped").fails(4, "not current");
        assertEquals("signal", kanban("why", "order", "--json").json().get("reason"));
        kanban("signal", "order", "shipped", "--payload", "by post").ok();
        kanban("signal", "order", "shipped", "--payload", "by air").ok().says("already");

        worker = working(1);
        assertEquals("by post", worker.run("await", "--signal", "shipped").ok().out());
        kanban("cancel", worker.run("spawn", "label").id()).ok();
        worker.run("await", "--subtasks").fails(1, "not every subtask");
        assertEquals(
                "suspended",
                worker.run("await", "--signal", "paid", "--timeout", "1h", "--name", "pay", "--json")
                        .exits(3)
                        .json()
                        .get("state"));
        clock.advance(Duration.ofHours(2));
        working(1).run("await", "--signal", "paid", "--name", "pay").fails(124, "timed out");
    }

    @Test
    void aStepPassesOnItsOutputAndItsExitCodeAndRunsOnce() throws IOException {
        Shell worker = workingOnANewTask();
        String script = "echo $KANBAN_STEP_KEY >> keys; printf 'paid\\n\\n'; test -e works || exit 7";
        assertEquals(
                "paid\n\n",
                worker.run("step", "charge", "--", "sh", "-c", script).exits(7).out());
        worker.run("step", "charge", "--", "true").fails(4, "'charge' already");
        worker.run("step", "missing", "--", "no-such-program").fails(127, "not found");
        worker.run("step", "big", "--", "head", "-c", "1048577", "/dev/zero")
                .exits(2)
                .says("1 MiB");
        Files.createFile(folder.resolve("works"));

        for (int run = 0; run < 2; run++) {
            board.claims().release(ClaimRef.forced(1));
            assertEquals(
                    "paid\n\n",
                    working(1)
                            .run("step", "charge", "--", "sh", "-c", script)
                            .ok()
                            .out());
        }
        List<String> keys = Files.readAllLines(folder.resolve("keys"));
        assertEquals(List.of(keys.get(0), keys.get(0)), keys);
        worker.run("step", "late", "--", "touch", "late").fails(4, "not current");
        assertFalse(Files.exists(folder.resolve("late")));
    }

    @Test
    void printsResultsWholeAndInTheOrderOfIds() {
        Shell worker = workingOnANewTask();
        long merge = kanban("create", "merge", "--after", "order").id();
        String big = "é".repeat(1 << 19);
        List<Long> parts = Stream.of("a", "b", "c")
                .map(key -> worker.run("spawn", key, "--key", key).id())
                .toList();
        kanban("complete", parts.get(2), "--result", big).ok();
        kanban("complete", parts.get(0), "--result", "one\033").ok();
        worker.run("result", "--subtasks").ok().says("1 subtask has not ended");
        kanban("result", parts.get(0), parts.get(1)).fails(4, "not done");
        kanban("result", 99).fails(5, "99");
        assertEquals(
                List.of("done", "ready", "done"),
                worker.run("result", "--subtasks", "--json").json().each("status"));
        kanban("complete", parts.get(1)).ok();
        worker.run("complete", "--result", "found").ok();

        assertEquals(
                "one\033\n\n" + big + "\n",
                kanban("result", parts.get(2), parts.get(1), parts.get(0)).ok().out());
        assertEquals(
                "found\none\033\n" + big + "\n",
                kanban("result", "--parents", merge).ok().out());
        assertEquals(
                List.of("id", "key", "status", "result"),
                kanban("result", "order", "--json").json().at("0").names());
        assertFalse(shell.withTerminal(80).run("result", parts.get(0)).out().contains("\033"));
    }

    @Test
    void aResultThatEndsItsLastLineGetsNoEmptyOne() {
        for (String result : List.of("b\n", "a", "c\n\n")) {
            kanban("complete", kanban("create", "t").id(), "--result", result).ok();
        }
        assertEquals("b\na\nc\n\n", kanban("result", 1, 2, 3).ok().out());
        assertEquals("b\n", kanban("result", 1, "--json").json().get("0.result"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jsonl", "csv"})
    void dependantsStillWaitForSubtasksAfterAnExportAndAnImport(String format) {
        Shell worker = workingOnANewTask();
        long merge = kanban("create", "merge", "--after", "order").id();
        long cleanUp = kanban("create", "clean up", "--after-any", "order").id();
        long part = worker.run("spawn", "part").id();
        kanban("export").ok().says("1 unfinished task", "kanban copy");
        worker.run("complete").ok();
        Shell partWorker = working(part);
        long piece = partWorker.run("spawn", "piece").id();
        partWorker.run("complete").ok();

        Result export = kanban("export", "--format", format).ok();
        assertEquals("", export.err());
        shell.withStdin(export.out())
                .run("import", "-", "--format", format, "--batch", "copy")
                .ok();
        assertEquals(
                List.of(piece + 1, piece + part, piece + piece),
                board.tasks().get(piece + merge).after());
        assertEquals(
                List.of(piece + 1, piece + part, piece + piece),
                board.tasks().get(piece + cleanUp).afterAny());
    }

    @Test
    void theViewsShowAFlow() {
        Shell worker = workingOnANewTask();
        worker.run("step", "charge", "--", "true").ok();
        long label = worker.run("spawn", "label").id();
        kanban("signal", "order", "paid", "--payload", "by card").ok();
        worker.run("await", "--subtasks").exits(3);
        Shell labeller = working(label);
        labeller.run("progress", "three").fails(2, "40/120");
        labeller.run("progress", "3/10", "--note", "printing").ok();

        kanban("show", "order").prints("Subtasks", "label", "Steps", "charge", "Waits", "pending", "Signals", "paid");
        kanban("show", label).prints("3/10, printing", "Subtask of");
        assertEquals(1L, kanban("show", "order", "--json").json().get("subtasks.running"));
        kanban("why", "order").prints("until its last subtask ends", "Progress: 3/10, printing");
        kanban("board").prints("1 [suspended] order", "2 [3/10, printing] label");
        kanban("report").prints("1 subtask", "awaits subtasks; 1 step stored", "3/10");
        kanban("graph").prints("1 -> 2 [style=dotted", "awaits subtasks", "3/10");
        kanban("graph", "--format", "mermaid").prints("t1 -. spawns .-> t2");
        labeller.run("complete", "--result", "label.pdf").ok();
        labeller.run("progress", "10/10").fails(4, "not current");
        kanban("context", "order").prints("## Subtasks", "label.pdf", "- charge: stored", "## Waits", "by card");
    }

    @Test
    void aRequestForChangesAndAnAnswerStandOutInTheContext() {
        long id = kanban("create", "write", "--review").id();
        working(id).run("block", "which colour?").ok();
        kanban("unblock", id, "--comment", "green").ok();
        working(id).run("complete").ok();
        kanban("comment", id, "nice weather").ok();
        kanban("request-changes", id, "add a test").ok();

        assertEquals(
                List.of("answer", "comment", "changes_requested"),
                kanban("context", id, "--json").json().at("comments").each("kind"));
        String page = kanban("context", id).out();
        assertTrue(
                page.matches("(?s).*## Changes requested.*add a test.*## Answers.*green.*## Comments.*nice weather.*"),
                page);
    }
}
