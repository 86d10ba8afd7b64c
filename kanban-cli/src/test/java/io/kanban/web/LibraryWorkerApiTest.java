package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Library workers and their jobs' logs, over HTTP. */
class LibraryWorkerApiTest extends ServedTest {
    @Test
    void aWorkerIsInTheStatsAndItsRunningJobHasAnEmptyLogToFollow() {
        board.tasks().create(NewTask.titled("t").build());
        WorkerBackend worker = BoardInternals.of(board).workerBackend();
        worker.announce(ClaimRequest.any(), 2);
        worker.exchange(List.of(), ClaimRequest.any(), 1, 0, List.of());

        assertTrue(get("stats").is(200).raw().body().contains("\"concurrency\":2,\"running\":1"));
        assertEquals("0", get("tasks/1/log").is(200).header("Kanban-Log-Offset"));
    }

    @Test
    void offsetsCountAllThatAJobHasLogged() {
        board.tasks().create(NewTask.titled("t").build());
        Worker.on(board)
                .handle(job -> {
                    for (int i = 100_000; i < 120_000; i++) {
                        job.log(Integer.toString(i));
                    }
                    return Outcome.done();
                })
                .runReady();

        assertEquals("140000", get("tasks/1/log").is(200).header("Kanban-Log-Offset"));
        assertEquals("119999\n", get("tasks/1/log?offset=139993").raw().body());
        assertEquals("999\n", get("tasks/1/log?tail_bytes=4").raw().body());
        assertTrue(get("tasks/1/log?offset=7").raw().body().startsWith("[kanban] the first "));
    }
}
