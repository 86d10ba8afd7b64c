package io.kanban.cli.command.transfer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.Result;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PipelineTest extends TransferTest {
    private static final String NIGHTLY = """
            params:
              DATE:
              LIMIT: 010
            defaults: {timeout: 10m, env: {CI: yes}}
            tasks:
              merge:
                after: [discover, test]
                run: ./merge.sh
              discover:
                shell: ls "in/$DATE"
                timeout: 1h
                env: {LIMIT: 5}
              test:
                matrix: {PYTHON: [3.10, 3.12], OS: [debian, no]}
                run: ./test.sh
            """;

    @Test
    void expandsParametersDefaultsAndMatrices() throws IOException {
        importText("n.yaml", NIGHTLY, "--env", "DATE=2027-01-31", "--batch", "b")
                .ok();

        assertEquals(
                List.of(
                        "merge",
                        "discover",
                        "test[3.10,debian]",
                        "test[3.10,no]",
                        "test[3.12,debian]",
                        "test[3.12,no]"),
                tasks().stream().map(Task::title).toList());
        Task cell = task("b/test[3.10,no]");
        assertEquals(
                Map.of("DATE", "2027-01-31", "LIMIT", "010", "CI", "yes", "PYTHON", "3.10", "OS", "no"), cell.env());
        assertEquals(List.of("bash", "-e", "-o", "pipefail", "-c", "./test.sh"), cell.command());
        assertEquals(Optional.of(Duration.ofMinutes(10)), cell.timeout());
        assertEquals(Optional.of(Duration.ofHours(1)), task("b/discover").timeout());
        assertEquals("5", task("b/discover").env().get("LIMIT"));
        assertEquals(5, task("b/merge").after().size());

        Result again = importText("n.yaml", NIGHTLY, "--env", "DATE=2027-01-31", "--batch", "b");
        assertEquals("", again.ok().prints("imported 0 tasks; 6 keys existed").err());
    }

    @Test
    void aDryRunShowsTheExpansion() throws IOException {
        importText("n.yaml", NIGHTLY, "--env", "DATE=a b", "--env", "LIMT=1", "--dry-run")
                .ok()
                .prints("test[3.12,no]", "DATE='a b'", "PYTHON=3.12 ./test.sh", "and 1 more", "would import 6 tasks")
                .says("LIMT is not one of the file's parameters; did you mean LIMIT?");
        Result json = kanban("import", "n.yaml", "--env", "DATE=x", "--dry-run", "--json");

        assertEquals("test[3.10,debian]", json.ok().json().text("tasks.2.key"));
        assertEquals("n.yaml:13:3", json.json().text("tasks.2.place"));
        assertEquals(List.of(), tasks());
    }

    @Test
    void isRecognisedHoweverItWasSaved() throws IOException {
        String text = "# title, shell\n---\ntasks:\n\n  # one\n  a:\n    run: |\n      echo é\n      title\n";
        List<byte[]> files = List.of(
                text.getBytes(StandardCharsets.UTF_8),
                ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE),
                text.replace('\n', '\r').getBytes(StandardCharsets.ISO_8859_1),
                "{\"tasks\": {\"a\": {\"run\": \"echo é\\ntitle\\n\"}}}".getBytes(StandardCharsets.UTF_8));
        for (int i = 0; i < files.size(); i++) {
            importBytes("file", files.get(i), "--batch", "b" + i).ok();
            assertEquals("echo é\ntitle\n", task("b" + i + "/a").command().get(5));
        }
    }

    @Test
    void followsAnchorsCellsAndTasksOnTheBoard() throws IOException {
        long earlier =
                board.tasks().create(NewTask.titled("x").key("earlier").build()).id();
        importText("p.yml", """
                        x-slow: &slow {timeout: 2h, labels: [slow], priority: 1}
                        defaults: {after: setup, run: make}
                        tasks:
                          setup: {command: [echo, 1.10, null]}
                          m: {matrix: {A: [x, y], B: z}, title: Build, <<: *slow, priority: 2}
                          one:
                            after: m[x,z]
                            after_any: [earlier, "m[y,z]"]
                            payload: {n: 1.10, s: "1", on: true, none: ~, zip: 010}
                        """).ok();

        assertEquals(List.of("echo", "1.10", "null"), task("setup").command());
        assertEquals(List.of(), task("setup").after());
        Task cell = task("m[x,z]");
        assertEquals(List.of("Build [x,z]", 2, List.of("slow")), List.of(cell.title(), cell.priority(), cell.labels()));
        assertEquals(List.of(task("setup").id()), cell.after());
        assertEquals(List.of(cell.id()), task("one").after());
        assertEquals(List.of(earlier, task("m[y,z]").id()), task("one").afterAny());
        assertEquals(
                Optional.of("{\"n\":1.10,\"s\":\"1\",\"on\":true,\"none\":null,\"zip\":\"010\"}"),
                task("one").payload());
    }

    @Test
    void whatTheBoardRefusesHasItsPlaceToo() throws IOException {
        importText("p.yaml", "tasks:\n  a: {run: x}\n  b: {run: x, after: [a, elsewhere]}\n")
                .fails(5, "p.yaml:3:26: there is no task 'elsewhere'");
        assertEquals(List.of(), tasks());
    }

    /** With -Dproof=long the matrix has its greatest size. */
    @Test
    void aMatrixMayGiveATaskMoreParentsThanAnythingElseCan() throws IOException {
        int rows = "long".equals(System.getProperty("proof")) ? 1_000 : Checks.MAX_PARENTS / 100 + 1;
        String matrix = "{A: " + numbers(rows) + ", B: " + numbers(100) + "}";
        importText("p.yaml", "tasks:\n  last: {after: m, run: x}\n  m: {run: x, matrix: " + matrix + "}\n")
                .ok();

        kanban("edit", "last", "--priority", "3").ok();
        assertEquals(rows * 100, task("last").after().size());
        assertEquals(TaskStatus.TODO, task("last").status());
        String other = folder.resolve("other").toString();
        try (Board copy = Kanban.at(other).openOrCreate()) {
            shell.withStdin(kanban("export").ok().out())
                    .run("import", "-", "--board", other)
                    .ok();
            assertEquals(rows * 100, copy.tasks().get("last").after().size());
        }
    }

    private static String numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).collect(Collectors.joining(",", "[", "]"));
    }

    @Test
    void readsAListOfCommandsOnlyWhenTold() throws IOException {
        String list = "#!/bin/sh\r\necho 'a, b'\r\n\r\n  echo c \\\r\n d\r\necho 'a, b'\r\n";
        importText("jobs.txt", list).fails(2, "--format lines");
        importText("jobs.txt", list, "--format", "lines", "--batch", "b").ok().prints("3 tasks");
        importText("jobs.txt", list, "--format", "lines", "--batch", "b").ok().prints("0 tasks");
        importText("jobs.txt", "true\nfalse \\", "--format", "lines").fails(2, "line 2", "backslash");

        assertEquals(
                List.of("echo 'a, b'", "echo c \\\n d", "echo 'a, b'"),
                tasks().stream().map(task -> task.command().get(2)).toList());
    }

    @Test
    void runIsAnOptionAndAFieldOfARow() throws IOException {
        Task made = board.tasks()
                .get(kanban("create", "--run", "# why\nmake\nmake test").id());
        importText("r.csv", "key,run\nr,make all\n").ok();

        assertEquals("make …", made.title());
        assertEquals("make all", task("r").title());
        assertEquals(
                List.of("bash", "-e", "-o", "pipefail", "-c", "make all"),
                task("r").command());
        kanban("create", "--run", "a", "--shell", "b").fails(2, "not both");
        importText("r.jsonl", "{\"run\": \"a\", \"shell\": \"b\"}").fails(2, "both");
        kanban("edit", made.id(), "--unset", "run").ok();
        assertFalse(board.tasks().get(made.id()).command().contains("bash"));
    }
}
