package io.kanban.internal.worker;

import io.kanban.ClaimRequest;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.worker.WorkerListener;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * What a worker was built with.
 *
 * @param takesUntyped whether it has a handler for tasks without a type
 * @param handlerThreads null for platform threads
 * @param listener it never throws
 */
public record WorkerSettings(
        ClaimRequest request,
        boolean takesUntyped,
        int concurrency,
        int prefetch,
        @Nullable ThreadFactory handlerThreads,
        JobCall.Factory calls,
        WorkerListener listener) {
    /** The board as one worker with these settings uses it. */
    WorkerBackend newBackend(BoardInternals board) {
        return takesUntyped ? board.workerBackend().takingUntyped() : board.workerBackend();
    }
}
