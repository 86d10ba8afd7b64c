package io.kanban.cli.command.view;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.NewTask;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public class LogsCommandTest extends CommandTest {
    private Dispatching dispatcher;

    @BeforeEach
    void createTask() {
        dispatcher = new Dispatching(board);
        board.tasks()
                .create(NewTask.builder().shell("work").backoff(Duration.ZERO).build());
    }

    @Test
    void printsTheLatestAttemptOrTheOneAskedFor() throws IOException {
        kanban("logs", 1).fails(0, "has not run yet");
        dispatcher.end(dispatcher.start("first\n"), 1);
        dispatcher.end(dispatcher.start("second\n"), 0);

        assertEquals(new Result(0, "second\n", ""), kanban("logs", 1));
        assertEquals("first\n", kanban("logs", 1, "--attempt", 1).out());
        Tree json = kanban("logs", 1, "--json").json();
        assertEquals(
                List.of(2L, "file", "second\n"), List.of(json.get("attempt"), json.get("source"), json.get("text")));
        kanban("logs", 1, "--attempt", 3).fails(5, "no attempt 3");
        kanban("logs", 1, "--attempt", 3, "-f").fails(5, "no attempt 3");
        kanban("logs", 2).fails(5);
    }

    @Test
    void tailCountsLinesAcrossBlocks() throws IOException {
        List<String> lines =
                IntStream.range(0, 20_000).mapToObj(n -> "é line " + n).toList();
        dispatcher.start(String.join("\n", lines));

        for (int count : List.of(0, 1, 5_000, 20_000)) {
            assertEquals(
                    lines.subList(lines.size() - count, lines.size()),
                    kanban("logs", 1, "--tail", count).lines());
        }
        assertEquals(
                lines, shell.withTerminal(80).run("logs", 1, "--tail", 99_999).lines());
    }

    @Test
    void onlyATerminalGetsEscapes() throws IOException {
        dispatcher.start("\033]0;title\007ok\n");

        assertEquals("\033]0;title\007ok\n", kanban("logs", 1).out());
        assertEquals(
                "\\x1b]0;title\\x07ok\n", shell.withTerminal(80).run("logs", 1).out());
    }

    @Test
    void followsFromBeforeTheStartThroughARetryToTheEnd() throws IOException {
        try (Running follow = shell.start("logs", 1, "-f")) {
            follow.awaitWaiting();
            Attempt first = dispatcher.start("one\n");
            follow.awaitOut("one\n");
            Files.writeString(dispatcher.logOf(first), "two\n", StandardOpenOption.APPEND);
            dispatcher.end(first, 1);
            dispatcher.end(dispatcher.start("three\n"), 0);

            assertEquals(
                    "one\ntwo\nthree\n", follow.result().ok().says("attempt 2").out());
        }
    }

    @Test
    void fallsBackToTheStoredEndAndSaysSo() throws IOException {
        Attempt attempt = dispatcher.start("a\nb\nc\n");
        dispatcher.end(AttemptEnd.exited(attempt.run().id(), 0).withLogTail("b\nc\n"));
        Files.delete(dispatcher.logOf(attempt));

        assertEquals(
                "c\n",
                kanban("logs", 1, "--tail", 1)
                        .ok()
                        .says("the end that the board stored")
                        .out());
        assertEquals("stored_tail", kanban("logs", 1, "--json").json().get("source"));
    }

    @Test
    void aRunThatWasClaimedByHandHasNoLog() {
        kanban("claim", 1).ok();

        kanban("logs", 1).fails(0, "has no log");
    }
}
