package io.kanban.spring;

import io.kanban.KanbanException;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Starts the worker with the application, and stops it within Spring's limit for a phase of the shutdown. */
final class WorkerLifecycle implements SmartLifecycle {
    /** That of the web server's graceful shutdown, so that requests and jobs drain side by side. */
    static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 1024;

    /** What {@link Worker#close(Duration)} may take after its grace, and a second to spare. */
    private static final Duration AFTER_GRACE = Duration.ofSeconds(6);

    private final JobRegistry registry;
    private final boolean enabled;
    private final ThreadFactory threads;
    private final Duration grace;
    private volatile @Nullable Worker worker;

    WorkerLifecycle(JobRegistry registry, boolean enabled, ThreadFactory threads, Duration limit) {
        this.registry = registry;
        this.enabled = enabled;
        this.threads = threads;
        Duration most = limit.minus(AFTER_GRACE);
        grace = most.compareTo(limit.dividedBy(2)) > 0 ? most : limit.dividedBy(2);
    }

    @Override
    public void start() {
        if (enabled && registry.hasWork()) {
            worker = registry.worker().threadFactory(threads).start();
        }
    }

    @Override
    public void stop() {
        Worker running = worker;
        worker = null;
        try {
            if (running != null && !running.close(grace)) {
                LoggerFactory.getLogger(Jobs.class).warn("A job has ignored the interrupt, and is still running");
            }
        } catch (KanbanException unrecorded) {
            LoggerFactory.getLogger(Jobs.class).warn("Some jobs will run again", unrecorded);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Spring waits for the callback.
    public void stop(Runnable callback) {
        CompletableFuture.runAsync(this::stop, work -> new Thread(work, "kanban-shutdown").start())
                .whenComplete((nothing, failed) -> callback.run());
    }

    @Override
    public boolean isRunning() {
        return worker != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    /** Why the worker cannot use the board, for now or for good. */
    Optional<KanbanException> failure() {
        return Optional.ofNullable(worker).flatMap(Worker::failure);
    }
}
