package io.kanban.benchmark;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.util.stream.IntStream;

final class KanbanQueue implements TaskQueue {
    private final Board board;

    KanbanQueue(String location) {
        board = Kanban.openOrCreate(location);
    }

    @Override
    public void cycle() {
        board.tasks().create(NewTask.titled("job").build());
        board.claims()
                .complete(board.claims().claim(ClaimRequest.any()).orElseThrow().ref(), null);
    }

    @Override
    public void fill(int count) {
        board.tasks()
                .createAll(IntStream.range(0, count)
                        .mapToObj(i -> NewTask.titled("job").build())
                        .toList());
    }

    @Override
    public AutoCloseable startWorkers(Runnable handler) {
        return Worker.on(board).concurrency(4).prefetch(500).start(job -> {
            handler.run();
            return Outcome.done();
        });
    }

    @Override
    public boolean isDrained() {
        return board.lanes().list().stream()
                .flatMap(lane -> lane.counts().entrySet().stream())
                .allMatch(count -> count.getKey() == TaskStatus.DONE || count.getValue() == 0);
    }
}
