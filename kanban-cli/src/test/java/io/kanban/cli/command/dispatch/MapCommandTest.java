package io.kanban.cli.command.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code map} in this JVM. Signals need a real process, so they are tested elsewhere. */
class MapCommandTest extends CommandTest {
    private Path temporary;

    @Override
    protected Clock boardClock() {
        return null;
    }

    @BeforeEach
    void makeTemporaryFolder() throws IOException {
        temporary = Files.createDirectory(folder.resolve("tmp"));
        shell = shell.with("TMPDIR", temporary.toString());
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        try (Stream<Path> left = Files.list(temporary)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    void outputComesWholeInOrderAndFailuresAreSummedUp() {
        // The first job can end only after the last has run.
        String script = "echo \"$1 begins\"; touch \"$1\"; until [ -e '$(c)' ]; do sleep 0.02; done;"
                + " echo \"$1 warns\" >&2; echo ends; [ \"$1\" != \"b'\" ]";

        Result result = kanban("map", "-j3", "--", "sh", "-c", script, "sh", ":::", "a a", "b'", "$(c)");

        assertEquals(
                "a a begins\nends\nb' begins\nends\n$(c) begins\nends\n",
                result.exits(1).out());
        result.says("a a warns\nb' warns\n$(c) warns\n", "1 of 3 jobs failed:\n  b': exit code 1");
    }

    @Test
    void onlyTheLastAttemptIsPrintedAndPrintedOutputLeavesTheDisk() {
        String script = "if [ $1 = first ]; then if [ -e tried ]; then echo again; exit; fi;"
                + " echo SPOILT; echo SPOILT >&2; touch tried; exit 1; fi;"
                + " until [ -e tried ] && ! grep -rq SPOILT \"$TMPDIR\"/*/board/logs; do sleep 0.02; done; echo clear";

        Result result = kanban(
                "map",
                "-j2",
                "--max-attempts",
                "2",
                "--backoff",
                "1ms",
                "--timeout",
                "30s",
                "--",
                "sh",
                "-c",
                script,
                "sh",
                ":::",
                "first",
                "second");

        assertEquals(new Result(0, "again\nclear\n", ""), result);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1-1.log", "1-1.log.stdout"})
    void outputThatHasBecomeALinkToTheBoardIsNotOpened(String file) {
        String script = "cd \"$TMPDIR\"/*/board/logs && ln -sf ../board.db \"$1\"";

        Result result = kanban("map", "--", "sh", "-c", script, "sh", ":::", file);

        assertTrue(result.err().contains("a link to one of the board's own files"), "the link was followed");
        assertEquals("", result.out());
    }

    @Test
    void jobsHaveTheCallersEnvironmentAndDirectoryAndNotTheTemporaryBoard() {
        String script = "echo \"$1 $MINE $PWD $KANBAN_BOARD ${KANBAN_TASK-none} ${KANBAN_STDOUT_SUFFIX-none}\"";

        Result result = shell.with("MINE", "mine")
                .withStdin("x\ny\0")
                .run("map", "-0", "--json", "--", "sh", "-c", script, "sh", "<{}>");

        Tree job = result.ok().json();
        assertEquals("<x\ny> mine " + folder + " " + board.location() + " none none\n", job.get("output"));
        assertEquals(List.of("x\ny", "done", 0L), List.of(job.get("item"), job.get("status"), job.get("exit_code")));
        assertEquals(0, board.events().latestId());
    }

    @Test
    void jobsRunAndPrintWhileStdinIsStillOpen() throws IOException {
        PipedOutputStream producer = new PipedOutputStream();
        String rest = IntStream.range(0, 20).mapToObj(i -> i + "\n").collect(Collectors.joining());
        try (Running map =
                shell.withStdin(new PipedInputStream(producer, 4_096)).start("map", "--", "echo")) {
            producer.write("first\n\n".getBytes(StandardCharsets.UTF_8));
            producer.flush();
            map.awaitOut("first\n");
            producer.write((rest + "bad\0\nnever\n").getBytes(StandardCharsets.UTF_8));
            producer.close();

            assertEquals(
                    "first\n" + rest,
                    map.result().exits(2).says("line 23 holds a NUL").out());
        }
    }

    @Test
    void withABatchARepeatRunsOnlyWhatHasNotSucceeded() throws IOException {
        String script = "echo $1 >>ran; echo $1; [ $1 != b ] || [ \"$MENDED\" ]";

        kanban("map", "--batch", "m", "-j", 1, "--", "sh", "-c", script, "sh", ":::", "a", "b", "a")
                .exits(1);
        Result again = kanban(
                "map",
                "--batch",
                "m",
                "-j",
                1,
                "--env",
                "MENDED=1",
                "--",
                "sh",
                "-c",
                script,
                "sh",
                ":::",
                "c",
                "a",
                "a",
                "b");

        assertEquals("c\na\na\nb\n", again.ok().out());
        assertEquals(
                List.of("a", "a", "b", "b", "c"),
                Files.readAllLines(folder.resolve("ran")).stream().sorted().toList());
        assertEquals("done", board.tasks().batch("m").verdict());
        assertEquals(
                "other a\n",
                kanban("map", "--batch", "m", "--", "echo", "other", ":::", "a")
                        .ok()
                        .out());
    }

    @Test
    void jobsThatAreNamedByTheirItemsAreRepeatedWithTheNewCommand() {
        kanban("map", "--batch", "m", "--key", "k-{}", "--", "test", "a", "=", ":::", "a", "b")
                .exits(1);

        Result again = kanban("map", "--batch", "m", "--key", "k-{}", "--", "echo", "mended", ":::", "a", "b");

        assertEquals("mended b\n", again.ok().out());
    }

    @Test
    void aTerminalGetsABarAndNoControlCharacters() {
        Result result = shell.withTerminal(80).run("map", "--", "sh", "-c", "sleep 0.5; printf '\\033[2J'", ":::", "x");

        assertTrue(result.ok().err().contains("0/1"), result::toString);
        assertFalse(result.out().contains("\033"), result::toString);
        assertTrue(result.out().endsWith("[2J\n"), result::toString);
    }

    @Test
    void mistakesAreRefusedBeforeAnythingRuns() {
        assertEquals("", kanban("map", "--", "false").ok().err());
        kanban("map", "gzip", ":::", "a").fails(2, "after --");
        kanban("map", "--", "echo", ":::", "a", ":::", "b").fails(2, "once");
        kanban("map", "-j", 0, "--", "echo", ":::", "a").fails(2, "-j");
        kanban("map", "--shell", "x", "--", "echo", ":::", "a").fails(2, "sh -c");
        kanban("map", "--key", "k", "--", "echo", ":::", "a").fails(2, "{}");
        kanban("map", "--review", "--", "echo", ":::", "a").fails(2, "--batch");
        kanban("map", "--", "no-such-program", ":::", "a").fails(1, "not on your PATH");
        shell.with("TMPDIR", "missing").run("map", "--", "echo", ":::", "a").fails(7, "TMPDIR");
    }
}
