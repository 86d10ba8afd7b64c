package io.kanban.it.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.CreatedTask;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkerProcessesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void separateProcessesShareABoardAndNoTask() {
        try (Board board = Kanban.openOrCreate(sandbox.board())) {
            board.tasks()
                    .createAll(Collections.nCopies(1_500, NewTask.titled("t").build()));
            List<Background> workers = Stream.of("0", "0", "16")
                    .map(prefetch -> worker(prefetch).start())
                    .toList();
            List<String> handled = workers.stream()
                    .flatMap(worker -> worker.finish().expect(0).lines().stream())
                    .toList();
            assertEquals(
                    List.of(1_500, 1_500),
                    List.of(handled.size(), Set.copyOf(handled).size()));
            assertEquals(1_500L, board.stats().counts().get(TaskStatus.DONE));
        }
    }

    @Test
    void aTaskThatKillsItsProcessCostsThePrefetchedOnesNothing() {
        try (Board board = Kanban.openOrCreate(sandbox.board())) {
            long poison = board.tasks()
                    .create(NewTask.titled("poison")
                            .maxAttempts(2)
                            .backoff(Duration.ZERO)
                            .build())
                    .id();
            List<CreatedTask> others = board.tasks()
                    .createAll(Collections.nCopies(20, NewTask.titled("t").build()));
            worker("32").run().expect(99);
            assertEquals(21L, board.stats().counts().get(TaskStatus.RUNNING));
            worker("32").run().expect(99);
            worker("32").ok();
            assertEquals(TaskStatus.FAILED, board.tasks().get(poison).status());
            for (Task task : others) {
                Task now = board.tasks().get(task.id());
                assertEquals(List.of(TaskStatus.DONE, 0), List.of(now.status(), now.attempts()));
            }
        }
    }

    private Command worker(String prefetch) {
        return sandbox.java(DrainingWorker.class, sandbox.board().toString(), prefetch);
    }
}
