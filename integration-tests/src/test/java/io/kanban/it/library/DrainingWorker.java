package io.kanban.it.library;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import io.kanban.worker.Worker;

/** A worker process that prints each task it handles, and dies on a task titled "poison". */
final class DrainingWorker {
    private DrainingWorker() {}

    public static void main(String[] args) {
        try (Board board = Kanban.open(args[0]);
                Worker worker =
                        Worker.on(board).prefetch(Integer.parseInt(args[1])).start(DrainingWorker::handle)) {
            worker.awaitIdle();
        }
    }

    private static Outcome handle(TaskContext job) {
        if (job.task().title().equals("poison")) {
            Runtime.getRuntime().halt(99);
        }
        System.out.println(job.task().id());
        return Outcome.done();
    }
}
