package io.kanban.web;

import io.kanban.TryLaterException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/**
 * Limits how many requests may wait at once for a task or for events. Each holds a thread, and some threads must stay
 * free for workers' reports.
 */
final class WaitingRequests implements AutoCloseable {
    static final int MOST = 500;

    private final Set<Thread> threads = new HashSet<>();
    private boolean closed;

    interface Wait<T> {
        /** Ends early when the thread is interrupted. */
        T run() throws IOException;
    }

    <T> T during(Wait<T> wait) throws IOException {
        enter();
        try {
            return wait.run();
        } finally {
            leave();
        }
    }

    synchronized int count() {
        return threads.size();
    }

    private synchronized void enter() {
        if (closed) {
            throw new TryLaterException("stopping", "the server is stopping", "Try again once it is back.");
        }
        if (threads.size() >= MOST) {
            throw new TryLaterException(
                    "too_many_waiters", MOST + " requests are waiting already", "Try again, or claim without a wait.");
        }
        threads.add(Thread.currentThread());
    }

    private synchronized void leave() {
        threads.remove(Thread.currentThread());
        // The thread still has an answer to write.
        Thread.interrupted();
    }

    @Override
    public synchronized void close() {
        closed = true;
        threads.forEach(Thread::interrupt);
    }
}
