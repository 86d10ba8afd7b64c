package io.kanban.cli.command.transfer;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Shell;
import io.kanban.format.file.RowLimit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

public class ImportTest extends TransferTest {
    private static final String PIPELINE = """
            {"key": "ship", "shell": "./ship", "after": ["test"], "after_any": "lint", "timeout": "1h30m"}
            {"key": "test", "command": ["make", "test"], "cwd": "src", "env": {"CI": "1"}, "backoff": 2.5}
            {"key": "lint", "title": "Lint", "payload": {"paths": ["a"], "level": 1.50}, "not_before": "2h"}
            """;

    @Test
    void createsTasksThatReferForward() throws IOException {
        importText("p.jsonl", PIPELINE).ok().prints("imported 3 tasks");

        Task ship = task("ship");
        assertEquals(List.of("sh", "-c", "./ship"), ship.command());
        assertEquals(TaskStatus.TODO, ship.status());
        assertEquals(List.of(task("test").id()), ship.after());
        assertEquals(List.of(task("lint").id()), ship.afterAny());
        assertEquals(Optional.of(Duration.ofMinutes(90)), ship.timeout());
        assertEquals(TaskStatus.READY, task("test").status());
        assertEquals(Optional.of(folder.resolve("src").toString()), task("test").cwd());
        assertEquals(Map.of("CI", "1"), task("test").env());
        assertEquals(Duration.ofMillis(2500), task("test").backoff());
        assertEquals(
                Optional.of("{\"paths\":[\"a\"],\"level\":1.50}"), task("lint").payload());
        assertEquals(
                Optional.of(clock.instant().plusSeconds(7200)), task("lint").notBefore());
    }

    /** It is longer than a block of checked rows and than three pages of a list. */
    @Test
    void aLongFileIsLinkedAndListedInOrder() throws IOException {
        int count = 4_000;
        StringBuilder file = new StringBuilder("key,title,after\n");
        for (int row = 1; row <= count; row++) {
            file.append("k%d,%s,%s\n".formatted(row, "é".repeat(40), row == 1 ? "" : "k" + (row - 1)));
        }
        importText("chain.csv", file.toString()).ok();

        List<Task> tasks = tasks();
        for (int row = 1; row < count; row++) {
            assertEquals(List.of(tasks.get(row - 1).id()), tasks.get(row).after());
        }
        assertEquals(
                tasks.stream().limit(3_500).map(task -> task.id() + "").toList(),
                kanban("list", "--ids", "--limit", "3500").ok().out().lines().toList());
        assertEquals(count, kanban("export").ok().out().lines().distinct().count());
    }

    @Test
    void tasksThatReferBackFollowWhatLaterRowsDoToTheirParents() throws IOException {
        importText("cycle.csv", "key,title,after\na,A,c\nb,B,a\nc,C,b\n").fails(4, "cycle");
        importText("skip.csv", "key,title,after,status\na,A,c,\nb,B,a,\nc,C,,failed\n")
                .ok();
        assertEquals(TaskStatus.SKIPPED, task("b").status());

        importText("outside.csv", "key,title\nx,Outside\n").ok();
        importText("own.csv", "key,title,after\ny,Y,x\nx,X,\n", "--batch", "night")
                .ok();
        assertEquals(List.of(task("night/x").id()), task("night/y").after());
    }

    @Test
    void isRepeatableByKeyAndSaysWhatDiffers() throws IOException {
        importText("a.jsonl", "{\"key\":\"a\",\"title\":\"A\"}\n{\"key\":\"b\",\"title\":\"B\"}")
                .ok();

        Result again = importText("a.csv", "key,title\na,A\nb,Other\nc,C\n", "--json");

        assertEquals(
                "{\"created\":1,\"existing\":2,\"differing\":1,\"batch\":null,\"dry_run\":false}\n",
                again.ok().out());
        again.says("left 1 task unchanged");
        assertEquals("B", task("b").title());
    }

    @Test
    void oneFileServesEveryBatch() throws IOException {
        importText("p.jsonl", PIPELINE, "--batch", "monday").ok();
        importText("p.jsonl", PIPELINE, "--batch", "tuesday").ok();

        assertEquals(List.of(task("tuesday/test").id()), task("tuesday/ship").after());
        assertEquals(6, tasks().size());
    }

    @Test
    void aDryRunChecksAgainstTheBoardAndChangesNothing() throws IOException {
        importText("p.jsonl", PIPELINE, "--dry-run").ok().prints("would import 3 tasks");
        assertNotEquals(
                0,
                importText("q.jsonl", "{\"title\":\"x\",\"after\":[\"gone\"]}", "--dry-run")
                        .says("line 1", "gone")
                        .exit());

        assertEquals(List.of(), tasks());
    }

    @Test
    void importsAllOrNothing() throws IOException {
        importText("bad.jsonl", PIPELINE + "\n{\"title\": \"x\", \"priority\": \"high\"}")
                .fails(2, "line 5", "priority", "'high'");
        importText("cycle.csv", "key,title,after\nfree,F,\na,A,b\nb,B,a\n").fails(4, "cycle");

        assertEquals(List.of(), tasks());
    }

    @Test
    void anIdNamesARowIfRowsCarryIdsAndElseATaskOnTheBoard() throws IOException {
        long existing =
                board.tasks().create(NewTask.titled("on the board").build()).id();

        importText("a.csv", "key,title,after\nplain,P," + existing).ok();
        importText("b.csv", "id,key,title,after\n7,child,C," + existing + "\n" + existing + ",parent,P,")
                .ok();

        assertEquals(List.of(existing), task("plain").after());
        assertEquals(List.of(task("parent").id()), task("child").after());
    }

    @Test
    void keepsStatusAndResultSoNothingRunsAgain() throws IOException {
        importText("s.csv", """
                        key,title,status,result,after
                        built,B,Done,42,
                        gate,G,review,,
                        busy,R,running,,built
                        held,H,ready,,gate
                        """).ok();

        assertEquals(
                List.of(TaskStatus.DONE, TaskStatus.REVIEW, TaskStatus.READY, TaskStatus.TODO),
                tasks().stream().map(Task::status).toList());
        assertEquals(Optional.of("42"), task("built").result());
    }

    @Test
    void saysWhenLanesDifferOnlyInCase() throws IOException {
        importText("l.csv", "title,lane\nA,images\nB,Images\n").ok().says("line 3", "'Images'", "'images'");
    }

    @Test
    void readsStdinInAnyFormatAndLeavesNothingBehind() throws IOException {
        Path scratch = Files.createDirectory(folder.resolve("scratch"));
        List<String> seenWhileReading = new ArrayList<>();
        InputStream csv = atItsEnd("title;lane\nA;x\n", () -> {
            seenWhileReading.addAll(List.of(scratch.toFile().list()));
            // Would fail if the import had the write lock while it waited for input.
            board.tasks().create(NewTask.titled("meanwhile").build());
        });
        Shell piped = shell.with("TMPDIR", scratch.toString());

        piped.withStdin(csv).run("import", "-").ok();
        piped.withStdin("[{\"title\": \"B\"}]").run("import", "-").ok();

        assertEquals(
                List.of("meanwhile", "A", "B"),
                tasks().stream().map(Task::title).toList());
        assertEquals(List.of(), seenWhileReading);
    }

    @Test
    void anEndlessLineIsRefusedAtOnce() {
        for (String start : List.of("{\"title\": \"", "title\n\"")) {
            InputStream endless = new InputStream() {
                @Override
                public int read() {
                    return 'x';
                }

                @Override
                public int read(byte[] into, int offset, int length) {
                    Arrays.fill(into, offset, offset + length, (byte) 'x');
                    return length;
                }
            };
            InputStream input =
                    new SequenceInputStream(new ByteArrayInputStream(start.getBytes(StandardCharsets.UTF_8)), endless);

            shell.withStdin(input).run("import", "-").fails(2, "line ", "8 MiB");
        }
    }

    @Test
    void limitsHoldExactly() throws IOException {
        String row = "{\"title\":\"x\"}";
        String full = " ".repeat(RowLimit.MAX_ROW_BYTES - row.length()) + row + "\r\n";
        importText("full.jsonl", row + "\n" + full + row).ok().prints("3 tasks");
        importText("over.jsonl", row + "\n " + full).fails(2, "line 2", "8 MiB");

        importText("deep.jsonl", nested(99)).ok();
        importText("deep.jsonl", nested(100)).fails(2, "line 1", "payload", "limit of 100");
        importText("long.csv", "title\n" + "x".repeat(1025)).fails(2, "line 2", "title", "1024");
    }

    private static String nested(int depth) {
        return "{\"title\":\"x\",\"payload\":" + "[".repeat(depth) + "]".repeat(depth) + "}";
    }

    @Test
    void saysWhatIsWrongWithTheArguments() throws IOException {
        kanban("import", "missing.csv").fails(2, "missing.csv", "no such file");
        kanban("import", ".").fails(2, "directory");
        kanban("import", "-", "--format", "xml").fails(2, "'xml'", "hermes");
        kanban("import", "-", "--format", "hermes").fails(2, "named as a file");
        kanban("import", "-", "--encoding", "klingon").fails(2, "--encoding");
        importText("empty.csv", "").ok().says("no tasks");
        shell.with("TMPDIR", "nowhere").run("import", "-").fails(7, "nowhere", "TMPDIR");
    }

    @Test
    void showsProgressOnlyOnATerminalAndErasesIt() throws IOException {
        CountDownLatch seen = new CountDownLatch(1);
        String rows = "{\"title\":\"x\",\"body\":\"%s\"}\n"
                .formatted("y".repeat(1000))
                .repeat(200);
        InputStream input =
                atItsEnd(rows, () -> await().atMost(Duration.ofMinutes(1)).until(() -> seen.getCount() == 0));

        try (Running running = shell.withTerminal(80).withStdin(input).start("import", "-")) {
            await().atMost(Duration.ofMinutes(1)).until(() -> running.err().contains("checking "));
            seen.countDown();
            assertTrue(running.result().ok().err().endsWith("\r\033[K"));
        }
        assertEquals("", importText("quiet.jsonl", rows).ok().err());
    }

    /** Gives the text, and runs the action before it says that nothing follows. */
    private static InputStream atItsEnd(String text, Runnable action) {
        return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                if (available() == 0) {
                    action.run();
                }
                return super.read(into, offset, length);
            }
        };
    }

    @Test
    void joinedFilesAndMarkdownRulesAddNoTasks() throws IOException {
        importText("joined.csv", "\uFEFFtitle,lane\na,x\n\uFEFF\"Title\",lane\nb,x\n")
                .ok();
        importText("column.csv", "title\nc\ntitle\nd\n").ok().says("line 3");
        importText("table.csv", "| title | lane |\n| --- | :---: |\n| e | x |\n")
                .ok();
        assertEquals(
                List.of("a", "b", "c", "d", "e"),
                tasks().stream().map(Task::title).toList());
    }

    @Test
    void aKeyThatComesTwiceWithOtherParentsIsRefused() throws IOException {
        importText("t.csv", "title,key,after\np,p,\nk,k,\nk,k,p\n").fails(2, "line 4", "earlier row");
    }
}
