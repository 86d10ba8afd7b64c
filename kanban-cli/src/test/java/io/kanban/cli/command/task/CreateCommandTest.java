package io.kanban.cli.command.task;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Shell;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.spi.Attempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class CreateCommandTest extends CommandTest {
    private static final String TASK_FIELDS =
            "id key title body lane status priority labels batch command cwd payload result after after_any"
                    + " attempts max_attempts backoff_seconds timeout_seconds not_before env resources review verify workspace"
                    + " last_error archived version created_at updated_at finished_at setup copy commit type";

    @Test
    void printsOnlyTheId() {
        assertEquals(new Result(0, "1\n", ""), kanban("create", "first"));
        assertEquals("first", board.tasks().get(1).title());
    }

    @Test
    void envWithoutAValueCopiesTheCallers() {
        long id = shell.with("DAY", "monday").run("create", "x", "--env", "DAY").id();

        assertEquals(Map.of("DAY", "monday"), board.tasks().get(id).env());
    }

    @Test
    void everyFieldIsPresentEvenWhenUnset() {
        Tree task = kanban("create", "bare", "--json").ok().json();

        assertEquals(TASK_FIELDS + " created", String.join(" ", task.names()));
        assertNull(task.get("key"));
        assertNull(task.get("timeout_seconds"));
        assertEquals(List.of(), task.get("command"));
        assertEquals("2030-01-01T00:00:00.000Z", task.get("created_at"));
    }

    @Test
    void everyOptionReachesTheTask() {
        long needed = kanban("create", "needed", "--key", "needed").id();
        long other = kanban("create", "other").id();
        String line =
                "create full --json --body text --lane gpu --priority -3 --key k --label a --label b --batch night --after needed"
                        + " --after-any " + other
                        + " --not-before 90m --max-attempts 5 --backoff 1500ms --timeout 1h30m --payload p --cwd ./sub"
                        + " --env A=1=2 --resource db --review --workspace scratch --verify true -- make all";

        Tree task = kanban((Object[]) line.split(" ", -1)).ok().json();

        Map<String, Object> expected = Map.ofEntries(
                Map.entry("body", "text"),
                Map.entry("lane", "gpu"),
                Map.entry("priority", -3L),
                Map.entry("key", "night/k"),
                Map.entry("labels", List.of("a", "b")),
                Map.entry("batch", "night"),
                Map.entry("after", List.of(needed)),
                Map.entry("after_any", List.of(other)),
                Map.entry("not_before", "2030-01-01T01:30:00.000Z"),
                Map.entry("max_attempts", 5L),
                Map.entry("backoff_seconds", 1.5),
                Map.entry("timeout_seconds", 5400L),
                Map.entry("payload", "p"),
                Map.entry("cwd", folder.resolve("sub").toString()),
                Map.entry("env", Map.of("A", "1=2")),
                Map.entry("resources", List.of("db")),
                Map.entry("review", true),
                Map.entry("workspace", "scratch"),
                Map.entry("verify", "true"),
                Map.entry("command", List.of("make", "all")),
                Map.entry("status", "todo"));
        expected.forEach((field, value) -> assertEquals(value, task.get(field), field));
    }

    @Test
    void nothingCarriesOverFromOneCallToTheNext() {
        kanban("create", "loaded", "--label", "a", "--env", "A=1", "--triage", "--priority", "9", "--", "true")
                .ok();

        Task plain = board.tasks().get(kanban("create", "plain").id());

        assertEquals(
                List.of(List.of(), Map.of(), TaskStatus.READY, 0, List.of()),
                List.of(plain.labels(), plain.env(), plain.status(), plain.priority(), plain.command()));
        kanban("create").fails(2, "title");
    }

    @Test
    void theCommandArrivesUnchanged() throws IOException {
        Files.writeString(folder.resolve("args"), "expanded");
        List<String> argv = List.of(
                "echo", "@args", "", "--json", "--", "--help", "\"quoted\"", "${env:HOME}", "a\nb", "é 😀", "%n%s");

        long id = kanban(Stream.concat(Stream.of("create", "--"), argv.stream()).toArray())
                .id();

        assertEquals(argv, board.tasks().get(id).command());
    }

    @Test
    void textStaysText() {
        for (String text : List.of("@" + folder, "--json", "-h", "\"quoted\"", "${sys:user.home}", "- point", "a,b")) {
            Task task = board.tasks()
                    .get(kanban("create", "x", "--body", text, "--payload=" + text)
                            .id());
            assertEquals(
                    List.of(text, text),
                    List.of(task.body().orElseThrow(), task.payload().orElseThrow()));
        }
        assertEquals(
                "- a list item",
                board.tasks().get(kanban("create", "- a list item").id()).title());
    }

    @Test
    void theWorkerStartsWhereTheTaskWasCreated() throws IOException {
        Path project = Files.createDirectory(folder.resolve("project"));
        shell.withDirectory(project).run("create", "--shell", "pwd").ok();

        Attempt attempt = new Dispatching(board).start("");

        assertEquals(project.toString(), attempt.directory());
        assertEquals(List.of("sh", "-c", "pwd"), attempt.command());
    }

    @Test
    void anExistingKeyReturnsItsTask() {
        long id = kanban("create", "once", "--key", "k").id();

        assertEquals(new Result(0, id + "\n", ""), kanban("create", "once", "--key", "k"));
        assertEquals(
                id,
                kanban("create", "other", "--key", "k")
                        .says("different definition")
                        .id());
        assertEquals(
                false, kanban("create", "once", "--key", "k", "--json").json().get("created"));
        assertEquals("once", board.tasks().get(id).title());
    }

    @Test
    void readsFilesAndStdinByteForByte() throws IOException {
        Files.writeString(folder.resolve("body.md"), "from a file\r\n");

        Task task = board.tasks()
                .get(shell.withStdin("piped\n")
                        .run("create", "x", "--body-file", "body.md", "--payload-file", "-")
                        .id());

        assertEquals(Optional.of("from a file\r\n"), task.body());
        assertEquals(Optional.of("piped\n"), task.payload());
    }

    @Test
    void startTimesAreReadInTheCallersZone() {
        Shell tokyo = shell.with("TZ", "Asia/Tokyo");
        for (String time : List.of(
                "2031-05-01 09:00", "2031-05-01T00:00:00Z", "2031-05-01T02:00+02:00", "2031-04-30T19:00:00-0500")) {
            assertEquals(
                    "2031-05-01T00:00:00.000Z",
                    tokyo.run("create", "x", "--json", "--not-before", time)
                            .ok()
                            .json()
                            .get("not_before"),
                    time);
        }
    }

    @Test
    void badInputNamesItsCauseAndChangesNothing() throws IOException {
        Files.write(folder.resolve("binary"), new byte[] {(byte) 0xFF, 1});
        Files.write(folder.resolve("large"), new byte[(1 << 20) + 1]);

        kanban("create", "x", "--priority", "high").fails(2, "--priority", "'high'");
        kanban("create", "x", "--priority", "99999999999").fails(2, "--priority", "out of range");
        kanban("create", "x", "--timeout", "soon").fails(2, "--timeout", "not a duration");
        kanban("create", "x", "--not-before", "2031-02-30").fails(2, "--not-before");
        kanban("create", "x", "--lane", "--json").fails(2, "--lane needs a value");
        kanban("create", "x", "--lane", "a", "--lane", "b").fails(2, "--lane is given more than once");
        kanban("create", "x", "--lnae", "a").fails(2, "did you mean --lane?");
        kanban("create", "echo", "hello").fails(2, "'hello'", "after --");
        kanban("create", "x", "--").fails(2, "no command after --");
        kanban("create", "--shell", "a", "--", "b").fails(2, "not both");
        kanban("create", "x", "--key", "123").fails(2, "all digits");
        kanban("create", "x", "--env", "A").fails(2, "not in your environment", "NAME=VALUE");
        kanban("create", "x", "--env", "KANBAN_TASK=1").fails(2, "KANBAN_");
        kanban("create", "x".repeat(1025)).fails(2, "title", "1024");
        kanban("create", "x", "--body", "a", "--body-file", "b").fails(2, "not both");
        kanban("create", "x", "--body-file", "-", "--payload-file", "-").fails(2, "stdin");
        kanban("create", "x", "--body-file", "missing").fails(2, "--body-file", "missing", "no such file");
        kanban("create", "x", "--body-file", ".").fails(2, "--body-file", "directory");
        kanban("create", "x", "--payload-file", "binary").fails(2, "not UTF-8");
        kanban("create", "x", "--payload-file", "large").fails(2, "1 MiB");
        kanban("create", "x", "--after", "nobody").fails(5, "nobody");

        assertEquals(0, board.events().latestId());
    }

    @Test
    void tellsAPersonWhenNothingWillRunIt() {
        Shell terminal = shell.withTerminal(80);

        terminal.run("create", "--", "true").ok().says("kanban dispatch");
        terminal.run("create", "--after", 1, "--", "true").ok().says("kanban dispatch");
        terminal.run("create", "by hand").ok().says("no command");
        assertEquals("", kanban("create", "--", "true").ok().err());

        new Dispatching(board).announce();
        assertEquals("", terminal.run("create", "--", "true").ok().err());
        board.lanes().pause("default");
        terminal.run("create", "--", "true").ok().says("lane default", "paused");
    }
}
