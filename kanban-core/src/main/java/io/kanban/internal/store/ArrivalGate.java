package io.kanban.internal.store;

import io.kanban.KanbanException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.LoggerFactory;

/**
 * Makes a store's calls wait until the {@linkplain io.kanban.internal.model.Arrival arrivals} that they noticed have been
 * taken in. Threads that notice them at the same time share the work.
 */
public final class ArrivalGate {
    private final ReentrantLock turn = new ReentrantLock();
    private final AtomicLong started = new AtomicLong();
    private volatile Runnable intake = () -> {};

    public void use(Runnable newIntake) {
        intake = newIntake;
    }

    /** Whether this thread is the one that takes arrivals in. Its own transactions must not stop for them. */
    public boolean isTakingIn() {
        return turn.isHeldByCurrentThread();
    }

    /** Returns once an intake that began after this call has ended. One that began earlier may have missed something. */
    public void pass() {
        long before = started.get();
        turn.lock();
        try {
            if (started.get() == before) {
                started.incrementAndGet();
                intake.run();
            }
        } catch (KanbanException failed) {
            // The arrivals stay for the next call. A user who may only read can still do that, and any other failure
            // will meet the caller's own transaction too.
            LoggerFactory.getLogger(ArrivalGate.class).debug("arrivals could not be taken in", failed);
        } finally {
            turn.unlock();
        }
    }
}
