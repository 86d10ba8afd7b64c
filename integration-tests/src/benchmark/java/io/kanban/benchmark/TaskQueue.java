package io.kanban.benchmark;

/** What the benchmark asks of a Java queue. */
interface TaskQueue {
    /** Creates a task, claims one, and completes it, with a commit for each. */
    void cycle();

    void fill(int count);

    /** Starts the queue's own workers in their bulk mode; closing the result stops them. */
    AutoCloseable startWorkers(Runnable handler);

    /** Whether every task's completion is committed. It must be cheap. */
    boolean isDrained();
}
