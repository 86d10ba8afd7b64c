package io.kanban.internal.worker;

/** Ways to wait that carry on when the thread is interrupted. */
final class Interrupts {
    private Interrupts() {}

    interface TimedWait {
        boolean await(long nanos) throws InterruptedException;
    }

    /** Returns the wait's answer. An interrupt is set again afterwards. */
    static boolean deferredDuring(long nanos, TimedWait wait) {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return wait.await(nanos - (System.nanoTime() - start));
                } catch (InterruptedException deferred) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
