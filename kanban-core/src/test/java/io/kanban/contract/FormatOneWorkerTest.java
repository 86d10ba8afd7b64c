package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.NewTask;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A worker without types must not lock release 1 out of a board. */
class FormatOneWorkerTest {
    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void itWorksAndLogsWithoutAnUpgrade(String database, @TempDir Path home) throws IOException {
        try (Board board = StoredBoard.empty(1, database, home).opener().open()) {
            long id = board.tasks()
                    .create(NewTask.titled("t").maxAttempts(1).build())
                    .id();
            try (Worker worker = Worker.on(board).start(job -> {
                job.log("trying");
                throw new IOException("refused");
            })) {
                assertTrue(worker.awaitIdle(BoardContract.PATIENCE));
                assertEquals(List.of(), board.stats().workers());
            }
            board.tasks().retry(List.of(id));
            assertEquals(1, Worker.on(board).handle(job -> Outcome.done()).runReady());

            String log = board.tasks()
                    .log(board.tasks().runs(id).get(0))
                    .storedTail()
                    .orElseThrow();
            assertTrue(log.startsWith("trying\njava.io.IOException: refused\n\tat "), log);
            assertEquals(1, StoredBoard.format(board));
        }
    }
}
