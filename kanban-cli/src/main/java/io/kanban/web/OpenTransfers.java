package io.kanban.web;

import io.kanban.TryLaterException;
import java.io.IOException;
import java.util.concurrent.Semaphore;

/**
 * Limits how many uploads and downloads run at once. Each holds a thread for as long as its client takes, so without a
 * limit slow clients could use up the threads.
 */
final class OpenTransfers {
    static final int MOST = 500;

    private final Semaphore free = new Semaphore(MOST);

    interface Transfer<T> {
        T run() throws IOException;
    }

    /** Each call that returns needs its {@link #end}. */
    void begin() {
        if (!free.tryAcquire()) {
            throw new TryLaterException(
                    "too_many_transfers", MOST + " uploads and downloads are under way already", "Try again.");
        }
    }

    void end() {
        free.release();
    }

    <T> T during(Transfer<T> transfer) throws IOException {
        begin();
        try {
            return transfer.run();
        } finally {
            end();
        }
    }

    /** The action, as one transfer from its start to its end. */
    Route.Action counted(Route.Action action) {
        return exchange -> during(() -> {
            action.answer(exchange);
            return exchange;
        });
    }
}
