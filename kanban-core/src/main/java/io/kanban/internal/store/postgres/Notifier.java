package io.kanban.internal.store.postgres;

import io.kanban.internal.process.Threads;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends NOTIFY after commits, from its own thread. A NOTIFY inside the write would take a database-wide lock until the
 * commit is synced, and so serialise all commits. Commits in quick succession share one notification.
 */
final class Notifier {
    private static final long GAP_MILLIS = 5;

    private final ServerCalls server;
    private final String channel;
    private final String sender;
    private boolean pending;
    private boolean closed;
    private @Nullable Thread thread;

    Notifier(ServerCalls server, String channel, String sender) {
        this.server = server;
        this.channel = channel;
        this.sender = sender;
    }

    synchronized void signal() {
        if (thread == null) {
            thread = Threads.start("notify", this::run);
        }
        if (!pending) {
            pending = true;
            notifyAll();
        }
    }

    /** Sends any pending notification first, since a command closes its board straight after its write. */
    void close() {
        Thread running;
        synchronized (this) {
            closed = true;
            notifyAll();
            running = thread;
        }
        try {
            if (running != null) {
                running.join(1_000);
            }
        } catch (InterruptedException early) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            while (awaitPending()) {
                server.tryOnce(sql -> sql.later("SELECT pg_notify(?, ?)", channel, sender));
                rest();
            }
        } catch (InterruptedException stopped) {
            // Waiters poll as well.
        }
    }

    private synchronized boolean awaitPending() throws InterruptedException {
        while (!pending && !closed) {
            wait();
        }
        boolean due = pending;
        pending = false;
        return due;
    }

    private synchronized void rest() throws InterruptedException {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GAP_MILLIS);
        for (long left; !closed && (left = end - System.nanoTime()) > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
