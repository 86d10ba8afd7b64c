package io.kanban.benchmark;

import static org.awaitility.Awaitility.await;

import io.kanban.Board;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;

final class KanbanFlows implements FlowEngine {
    private final Board board;
    private final Worker worker;
    private final Semaphore handlerEnds = new Semaphore(0);
    private volatile CompletableFuture<Long> resumed;

    KanbanFlows(Board board) {
        this.board = board;
        worker = Worker.on(board).start(job -> {
            try {
                return job.task().payload().isPresent() ? doSteps(job) : awaitSignal(job);
            } finally {
                handlerEnds.release();
            }
        });
    }

    private static Outcome doSteps(TaskContext job) {
        int count = Integer.parseInt(job.task().payload().orElseThrow());
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            job.step("step-" + i, key -> "output");
        }
        return Outcome.done(Long.toString(System.nanoTime() - start));
    }

    private Outcome awaitSignal(TaskContext job) {
        job.step("charge", key -> "output");
        WaitAnswer answer = job.await(Wait.forSignal(SIGNAL));
        if (answer.isPending()) {
            return Outcome.suspended();
        }
        resumed.complete(System.nanoTime());
        return Outcome.done(answer.payload().orElseThrow());
    }

    @Override
    public double steps(int count) {
        long id = board.tasks()
                .create(NewTask.titled("steps").payload("" + count).build())
                .id();
        awaitEnd("" + id);
        return Long.parseLong(board.tasks().get(id).result().orElseThrow()) / 1e9;
    }

    @Override
    public String startWaiting(CompletableFuture<Long> whenResumed) {
        resumed = whenResumed;
        String id = "" + board.tasks().create(NewTask.titled("order").build()).id();
        awaitTask(id, Task::suspended);
        return id;
    }

    @Override
    public void signal(String flow, String payload) {
        board.tasks().signal(Long.parseLong(flow), SIGNAL, payload);
    }

    @Override
    public void awaitEnd(String flow) {
        awaitTask(flow, task -> task.status() == TaskStatus.DONE);
    }

    /** It asks only once the handler has ended, so that the questions take no time from it. */
    private void awaitTask(String id, Predicate<Task> condition) {
        handlerEnds.acquireUninterruptibly();
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofMinutes(1))
                .until(() -> condition.test(board.tasks().get(Long.parseLong(id))));
    }

    @Override
    public void close() {
        worker.close();
        board.close();
    }
}
