package io.kanban.it.library;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A worker process that runs until its input ends. Its arguments are the board, its concurrency, and the percentage of
 * jobs that it fails. It says "ready" once it is working.
 */
public final class LimitedWorker {
    private LimitedWorker() {}

    public static void main(String[] args) throws IOException {
        int failing = Integer.parseInt(args[2]);
        try (Board board = Kanban.open(args[0]);
                Worker worker = Worker.on(board)
                        .concurrency(Integer.parseInt(args[1]))
                        .start(job -> ThreadLocalRandom.current().nextInt(100) < failing
                                ? Outcome.failed("by chance")
                                : Outcome.done())) {
            System.out.println("ready");
            System.in.readAllBytes();
            worker.awaitIdle();
        }
    }
}
