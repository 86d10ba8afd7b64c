package io.kanban.cli.command.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Shell;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.testing.PostgresCluster;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logs as a second host of a PostgreSQL board sees them. */
class LogsElsewhereTest {
    @Test
    void anotherHostGetsTheStoredEndAndTheHostsName(@TempDir Path folder) throws IOException {
        PostgresCluster cluster = PostgresCluster.shared();
        String url = cluster.urlWithoutPassword(cluster.newSchema());
        Shell worker = Shell.in(folder)
                .with("KANBAN_BOARD", url)
                .with("PGPASSWORD", cluster.password())
                .with("KANBAN_STATE_DIR", folder + "/one");
        Shell other = worker.with("KANBAN_STATE_DIR", folder + "/two");
        try (Board board = Kanban.at(url).environment(worker.environment()).openOrCreate()) {
            board.tasks().create(NewTask.builder().shell("work").maxAttempts(1).build());
            Dispatching dispatcher = new Dispatching(board);
            Attempt attempt = dispatcher.start("start\nend\n");
            String ranOn = "ran on " + attempt.run().host();

            other.run("logs", 1).fails(0, ranOn, "once it is over");
            dispatcher.end(AttemptEnd.exited(attempt.run().id(), 1).withLogTail("end\n"));

            assertEquals("end\n", other.run("logs", 1, "-f").ok().says(ranOn).out());
            other.run("report").prints("│ end");
            assertEquals(new Result(0, "start\nend\n", ""), worker.run("logs", 1));
        }
    }

    @Test
    void aLibraryRunNeedsNoDispatcherAndHasOnlyWhatItLogged(@TempDir Path folder) {
        PostgresCluster cluster = PostgresCluster.shared();
        String url = cluster.urlWithoutPassword(cluster.newSchema());
        Shell worker = Shell.in(folder)
                .with("KANBAN_BOARD", url)
                .with("PGPASSWORD", cluster.password())
                .with("KANBAN_STATE_DIR", folder + "/one");
        Shell other = worker.with("KANBAN_STATE_DIR", folder + "/two");
        try (Board board = Kanban.at(url).environment(worker.environment()).openOrCreate()) {
            board.tasks().create(NewTask.titled("t").build());
            BoardInternals.of(board).workerBackend().exchange(List.of(), ClaimRequest.any(), 1, 0, List.of());

            other.run("logs", 1).fails(0, "has no log");
            Result cancel =
                    other.run("cancel", 1, "--wait", "--timeout", "10ms").says("has not ended yet");
            assertFalse(cancel.err().contains("dispatcher"), cancel.err());

            board.tasks().create(NewTask.titled("logs").build());
            Worker.on(board)
                    .handle(job -> {
                        job.log("from one");
                        return Outcome.done();
                    })
                    .runReady();
            assertEquals(new Result(0, "from one\n", ""), other.run("logs", 2));
        }
    }
}
