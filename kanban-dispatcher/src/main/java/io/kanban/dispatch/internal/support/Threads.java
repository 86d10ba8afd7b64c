package io.kanban.dispatch.internal.support;

import java.util.concurrent.ThreadFactory;

/** The dispatcher's helper threads, which never keep a JVM alive. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String name) {
        return work -> {
            Thread thread = new Thread(work, "kanban-" + name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
