package io.kanban.spring;

import io.kanban.Outbox;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import io.kanban.worker.WorkerListener;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Runs the outbox's relay, if there is an outbox. It stops after the worker and the web server, which both feed it. */
final class RelayLifecycle implements SmartLifecycle {
    /** Commits wake the relay, so this matters only for what a crashed instance has left behind. */
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final BoardSetup setup;
    private volatile Outbox.@Nullable Relay relay;

    RelayLifecycle(BoardSetup setup) {
        this.setup = setup;
    }

    void wake() {
        Outbox.Relay running = relay;
        if (running != null) {
            running.wake();
        }
    }

    /** Relays on this thread, so that a test's {@code runReady} finds what was committed before it. */
    void catchUp() {
        setup.outbox().ifPresent(outbox -> outbox.relay(setup.board()));
    }

    /** Likewise for what a handler has committed, which {@code runReady} would otherwise race the relay's thread for. */
    WorkerListener catchingUpAfterEachJob() {
        return new WorkerListener() {
            @Override
            public void jobEnded(TaskContext job, Outcome outcome, Duration duration) {
                catchUp();
            }
        };
    }

    @Override
    public void start() {
        relay = setup.outbox()
                .map(outbox -> outbox.startRelay(setup.board(), INTERVAL))
                .orElse(null);
    }

    @Override
    public void stop() {
        Outbox.Relay running = relay;
        relay = null;
        if (running != null) {
            running.close();
        }
    }

    @Override
    public boolean isRunning() {
        return relay != null;
    }

    @Override
    public int getPhase() {
        return WorkerLifecycle.PHASE - 1;
    }
}
