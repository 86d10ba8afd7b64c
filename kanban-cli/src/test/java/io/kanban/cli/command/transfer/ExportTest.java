package io.kanban.cli.command.transfer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Tree;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest extends TransferTest {
    private static final List<String> AWKWARD = List.of(
            "=1+1",
            "+1",
            "-x",
            "@SUM(A1)",
            "\t=1",
            " =1",
            "\r=1",
            "＝1",
            "'",
            "''",
            "'=1",
            "'tis",
            "a\r\nb\rc\nd\n",
            " padded ",
            "\"quoted\", and; more",
            "[1]",
            "[\"a\"]",
            "null",
            "title",
            "```",
            "e\u0301\u00a0🍎",
            "\uFEFFx",
            "#",
            "x\u2003",
            "\\",
            " ",
            "");

    @ParameterizedTest
    @ValueSource(strings = {"jsonl", "csv"})
    void comesBackAsTheSameTasks(String format) {
        fillBoard();
        Path other = folder.resolve("other");
        Kanban.openOrCreate(other).close();

        String exported = kanban("export", "--format", format).ok().out();
        Result imported = shell.withStdin(exported).run("import", "-", "--board", other);

        assertEquals("", imported.ok().err());
        assertEquals(withoutVersions(kanban("export")), withoutVersions(kanban("export", "--board", other)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"jsonl", "csv"})
    void importingABoardsOwnExportFindsNoDifference(String format) {
        fillBoard();

        Result again =
                shell.withStdin(kanban("export", "--format", format).out()).run("import", "-", "--json");

        assertEquals(0L, again.ok().json().get("created"));
        assertEquals(0L, again.json().get("differing"));
    }

    @Test
    void writesATasksOwnSettingsAndNotItsLanes() {
        board.lanes()
                .set(
                        "slow",
                        lane -> lane.maxAttempts(9)
                                .backoff(Duration.ofMinutes(1))
                                .timeout(Duration.ofHours(1)));
        Task task = board.tasks()
                .create(NewTask.titled("x").lane("slow").maxAttempts(2).build());

        Tree row = kanban("export").ok().json();

        assertEquals(2L, row.get("max_attempts"));
        assertNull(row.get("backoff_seconds"));
        assertNull(row.get("timeout_seconds"));
        List<String> names =
                Tree.parse(Json.text(out -> TaskJson.task(out, task))).names();
        assertEquals(names, row.names());
        assertEquals(
                String.join(",", names),
                kanban("export", "--format", "csv").lines().get(0));
    }

    @Test
    void noCellStartsAFormula() throws IOException {
        fillBoard();

        List<CSVRecord> records = CSVFormat.RFC4180
                .parse(new StringReader(kanban("export", "--format", "csv").out()))
                .getRecords();

        assertEquals(tasks().size() + 1, records.size());
        records.stream()
                .flatMap(CSVRecord::stream)
                .forEach(cell -> assertFalse(cell.matches("(?s)\\s*[-=+@＝].*") && !cell.matches("-\\d+"), cell));
    }

    @Test
    void anEmptyBoardGivesAFileThatImports() {
        assertEquals("", kanban("export").ok().out());
        shell.withStdin(kanban("export", "--format", "csv").ok().out())
                .run("import", "-")
                .ok()
                .prints("0 tasks");
        kanban("export", "--format", "xlsx").fails(2, "jsonl or csv");
        kanban("export", "--format", "csv", "--json").fails(2, "exclude");
    }

    private static List<String> withoutVersions(Result export) {
        return export.ok().lines().stream()
                .map(line -> line.replaceFirst("\"version\":\\d+,", ""))
                .toList();
    }

    private void fillBoard() {
        Tasks tasks = board.tasks();
        for (String text : AWKWARD) {
            String name = text.isBlank() || text.chars().anyMatch(Character::isISOControl) ? "name" : text;
            NewTask.Builder task = NewTask.titled(text.isBlank() ? "blank" : text)
                    .key(name + "k" + AWKWARD.indexOf(text))
                    .body(text)
                    .payload(text)
                    .lane(name)
                    .labels(List.of(name, "other"))
                    .resource(name)
                    .env("A", text)
                    .command(List.of("echo", text));
            board.claims().complete(claim(tasks.create(task.build()).id()), text);
        }
        Map<String, Long> ids = new HashMap<>();
        for (String key : List.of("failed", "blocked", "cancelled", "archived", "early", "late")) {
            ids.put(
                    key,
                    tasks.create(NewTask.titled(key).key(key).batch("b").build())
                            .id());
        }
        tasks.create(NewTask.titled("skipped").key("skipped").after("b/failed").build());
        tasks.create(NewTask.titled("idea")
                .key("idea")
                .triage(true)
                .afterAny("b/failed")
                .after(1)
                .after(2)
                .build());
        tasks.edit(tasks.create(NewTask.titled("moved").key("moved").build()).id(), task -> task.batch("b"));
        tasks.link(ids.get("late"), ids.get("early"));
        clock.advance(Duration.ofMillis(1234));
        board.claims().failPermanently(claim(ids.get("failed")), "-1 went wrong");
        board.claims().block(claim(ids.get("blocked")), "Which one?");
        tasks.cancel(List.of(ids.get("cancelled"), ids.get("archived")));
        tasks.archive(List.of(ids.get("archived")));
        board.claims()
                .complete(
                        claim(tasks.create(NewTask.titled("r")
                                        .key("r")
                                        .review(true)
                                        .build())
                                .id()),
                        null);
        tasks.create(NewTask.builder()
                .key("full")
                .shell("make")
                .verify("make test")
                .workspace("worktree:main")
                .cwd(folder)
                .priority(-3)
                .maxAttempts(7)
                .backoff(Duration.ofMillis(1234))
                .timeout(Duration.ofHours(2))
                .notBefore(Instant.parse("2999-01-01T00:00:00.001Z"))
                .build());
    }

    private ClaimRef claim(long id) {
        return board.claims().claimTask(id, ClaimRequest.any()).ref();
    }

    @Test
    void aTaskThatTakesItsCommandFromItsLaneComesBackWithItsVerification() throws IOException {
        kanban("lane", "set", "ci", "--", "true").ok();
        kanban("create", "x", "--lane", "ci", "--verify", "true").ok();
        kanban("init", "--board", "other").ok();
        importText("all.jsonl", kanban("export").ok().out(), "--board", "other").ok();
        kanban("why", 1, "--board", "other").ok().prints("no command");
    }
}
