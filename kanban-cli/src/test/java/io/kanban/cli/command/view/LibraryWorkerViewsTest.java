package io.kanban.cli.command.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** What the commands show of library workers and their jobs. */
class LibraryWorkerViewsTest extends CommandTest {
    @Test
    void statusAndStatsListAWorkerAndItsSilence() {
        ClaimRequest request =
                ClaimRequest.builder().worker("orders").type("mail").lane("out").build();
        BoardInternals.of(board).workerBackend().announce(request, 4);

        kanban("status").ok().prints("library worker orders on ", ": healthy", "0 of 4 busy", "takes      mail\n");
        kanban("stats").ok().prints("Library worker orders on ", "4 handlers, 0 running.");
        Tree status = kanban("status", "--json").json();
        assertEquals(List.of("orders"), status.at("workers").each("name"));
        assertEquals(status.get("workers"), kanban("stats", "--json").json().get("workers"));

        clock.advance(Duration.ofSeconds(30));
        kanban("status").ok().prints(": unhealthy", "no sign of life for 30s");
        kanban("stats").ok().prints("no sign of life for 30s");
    }

    @Test
    void logsPrintsAJobsLinesAndItsStackTrace() {
        board.tasks().create(NewTask.titled("t").maxAttempts(1).build());
        Worker.on(board)
                .handle(job -> {
                    job.log("connecting");
                    throw new IOException("refused");
                })
                .runReady();

        Result logs = kanban("logs", 1).ok();
        assertTrue(logs.out().startsWith("connecting\njava.io.IOException: refused\n\tat "), logs.out());
        assertEquals("", logs.err());
        assertEquals(logs.out(), kanban("logs", 1, "--json").json().get("text"));
        assertEquals(1, kanban("logs", 1, "--tail", 1).lines().size());
    }

    @Test
    void followingRepeatsAndLosesNothingWhileTheBoardDropsTheStartOfTheLog() {
        board.tasks().create(NewTask.titled("t").build());
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        StringBuilder expected = new StringBuilder();
        try (Worker worker = Worker.on(board).start(job -> {
                    for (String line = lines.take(); !line.isEmpty(); line = lines.take()) {
                        job.log(line);
                    }
                    return Outcome.done();
                });
                Running follow = shell.start("logs", 1, "-f")) {
            try {
                for (int line = 1; line <= 12; line++) {
                    lines.add("é".repeat(4_000) + " line " + line);
                    expected.append("é".repeat(4_000))
                            .append(" line ")
                            .append(line)
                            .append('\n');
                    if (line % 6 == 0) {
                        follow.awaitOut(" line " + line + "\n");
                    }
                }
            } finally {
                lines.add("");
            }
            assertEquals(expected.toString(), follow.result().ok().out());
            assertTrue(worker.isRunning());
        }
        kanban("logs", 1).prints("[kanban] the first ");
    }
}
