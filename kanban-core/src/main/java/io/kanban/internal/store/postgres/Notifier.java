package io.kanban.internal.store.postgres;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends NOTIFY after commits, from a thread of its own. Inside a write it would make every commit in the database
 * queue for one lock, through its sync. Commits in quick succession share a notification.
 */
final class Notifier {
    private static final long GAP_MILLIS = 5;

    private final ServerCalls server;
    private final String channel;
    private final String sender;
    private boolean owed;
    private boolean closed;
    private @Nullable Thread thread;

    Notifier(ServerCalls server, String channel, String sender) {
        this.server = server;
        this.channel = channel;
        this.sender = sender;
    }

    synchronized void signal() {
        if (thread == null) {
            thread = new Thread(this::run, "kanban-notify");
            thread.setDaemon(true);
            thread.start();
        }
        if (!owed) {
            owed = true;
            notifyAll();
        }
    }

    /** Lets what is owed go out first, since a command closes its board straight after its write. */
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
            while (awaitOwed()) {
                server.tryOnce(sql -> sql.later("SELECT pg_notify(?, ?)", channel, sender));
                rest();
            }
        } catch (InterruptedException stopped) {
            // Waiters poll as well.
        }
    }

    private synchronized boolean awaitOwed() throws InterruptedException {
        while (!owed && !closed) {
            wait();
        }
        boolean due = owed;
        owed = false;
        return due;
    }

    private synchronized void rest() throws InterruptedException {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GAP_MILLIS);
        for (long left; !closed && (left = end - System.nanoTime()) > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
