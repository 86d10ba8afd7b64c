package io.kanban.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.ClaimLostException;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.NotFoundException;
import io.kanban.OutcomeUnknownException;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.TryLaterException;
import io.kanban.cli.framework.BoardSource;
import io.kanban.cli.framework.CommandList;
import io.kanban.cli.framework.ParserCache;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Shell;
import io.kanban.cli.testing.Tree;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** What every command shares: help, errors, lost output and concurrent use. */
class CliTest extends CommandTest {
    @Test
    void everyCommandHasHelpWithExamples() {
        Result overview = kanban("--help").ok();
        for (CommandList.Entry entry : CommandList.all()) {
            overview.prints("  " + entry.name() + " ");
            kanban(entry.name(), "--help").ok().prints("Usage:", "kanban " + entry.name(), "Examples:", "--json");
            for (Map.Entry<String, CommandLine> sub :
                    ParserCache.build(entry).getSubcommands().entrySet()) {
                kanban("help", entry.name(), sub.getKey()).ok().prints("kanban " + entry.name() + " " + sub.getKey());
            }
        }
    }

    @Test
    void usageErrorsSayWhatIsWrong() {
        kanban().fails(2, "Usage:");
        kanban("lsit").fails(2, "did you mean list?");
        kanban("--lane", "x", "list").fails(2, "--lane");
        kanban("list", "--board").fails(2, "--board needs a value");
        kanban("why").fails(2, "ID", "kanban why --help");
        kanban("lane").fails(2, "set, list");
        kanban("lane", "puase", "x").fails(2, "did you mean pause?");
        kanban("--version").ok().prints("kanban ");
    }

    @Test
    void underJsonAnErrorIsOneObjectOnStderr() {
        for (Result result : List.of(
                kanban("--json", "show", 9),
                kanban("nonsense", "--json"),
                kanban("list", "--what", "--json"),
                kanban("--json"))) {
            assertEquals("", result.out());
            assertEquals(
                    List.of("code", "message", "hint"),
                    Tree.parse(result.err()).at("error").names());
        }
    }

    @Test
    void eachKindOfErrorHasItsCodeAndNoStackTraceUnlessAsked() {
        Map<RuntimeException, Integer> exits = Map.of(
                new InvalidInputException("c", "cause", null), 2,
                new ClaimLostException("cause"), 4,
                new NotFoundException("c", "cause", null), 5,
                new BoardDamagedException("c", "cause", null), 6,
                new BoardUnusableException("c", "cause", null), 7,
                new IllegalStateException("cause"), 70,
                new OutcomeUnknownException("c", "cause", null), 74,
                new TryLaterException("c", "cause", null), 75);
        exits.forEach((error, exit) -> {
            Shell broken = shell.withBoards((choice, opener, create) -> {
                throw error;
            });
            assertFalse(broken.run("list").fails(exit, "cause").err().contains("\tat "));
            broken.run("list", "--verbose").fails(exit, "\tat ");
        });
    }

    @Test
    void aReaderThatLeavesEndsAListQuietly() {
        board.tasks()
                .createAll(
                        Collections.nCopies(200, NewTask.titled("x".repeat(500)).build()));

        assertEquals(new Result(0, "", ""), withFailingStdout("Broken pipe", "list"));
        assertEquals(new Result(0, "", ""), withFailingStdout("Broken pipe", "list", "--json"));
        withFailingStdout("Broken pipe", "wait", 1, "--timeout", 0, "--json").exits(124);
        withFailingStdout("No space left on device", "list", "--json").fails(75, "No space left");
    }

    @Test
    void aWriteWhoseAnswerIsLostSaysSo() {
        withFailingStdout("Broken pipe", "create", "x").fails(74, "may have changed");
        withFailingStdout("Broken pipe", "claim").fails(74);

        Task task = board.tasks().get(1);
        assertEquals(List.of(TaskStatus.READY, 0), List.of(task.status(), task.attempts()));
    }

    @Test
    void commandsRunAtOnceOnOneSharedBoard() throws Exception {
        Shell hosted = shell.withBoards(BoardSource.sharing(board));
        List<Callable<Tree>> calls = IntStream.range(0, 64)
                .<Callable<Tree>>mapToObj(n -> () -> hosted.run("create", "t" + n, "--label", "t" + n, "--json")
                        .ok()
                        .json())
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<Future<Tree>> results = threads.invokeAll(calls);
            for (int n = 0; n < results.size(); n++) {
                assertEquals("t" + n, results.get(n).get().get("title"));
                assertEquals(List.of("t" + n), results.get(n).get().get("labels"));
            }
        } finally {
            threads.shutdown();
        }
        assertEquals(64, board.tasks().list(TaskQuery.all()).count());
    }

    private Result withFailingStdout(String reason, Object... arguments) {
        OutputStream out = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException(reason);
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        return new Result(Cli.run(shell.invocation(out, err, arguments)), "", err.toString(StandardCharsets.UTF_8));
    }
}
