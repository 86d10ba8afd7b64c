package io.kanban.benchmark;

import java.util.concurrent.CompletableFuture;

/** What {@link StepsRow} asks of kanban and of its peer. */
interface FlowEngine extends AutoCloseable {
    String SIGNAL = "shipped";

    /** Runs one flow of this many steps that do nothing, and returns the seconds that its handler spent on them. */
    double steps(int count) throws Exception;

    /**
     * Starts a flow that does one step and then waits for {@link #SIGNAL}.
     *
     * @param resumed is given the reading of {@link System#nanoTime} once the handler has the signal's payload
     * @return the flow's name, once it has begun to wait
     */
    String startWaiting(CompletableFuture<Long> resumed) throws Exception;

    void signal(String flow, String payload);

    void awaitEnd(String flow) throws Exception;

    @Override
    void close();
}
