package io.kanban.internal.worker;

import io.kanban.ClaimRef;
import io.kanban.Claims;
import io.kanban.ConflictException;
import io.kanban.internal.process.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Writes a job's progress a few times a second at most, so that a handler may report from a tight loop. The board is
 * called on another thread, because progress must neither fail a job nor hold it up.
 */
public final class ProgressWriter {
    private static final long INTERVAL_MILLIS = 250;
    private static final long PATIENCE_MILLIS = 2_000;

    private static final Executor THREADS = Executors.newCachedThreadPool(Threads.named("progress"));

    private final Claims claims;
    private final ClaimRef claim;
    private final AtomicReference<@Nullable Value> unwritten = new AtomicReference<>();

    /** Whether a write is under way or due, which will see any newer value. */
    private final AtomicBoolean busy = new AtomicBoolean();

    private volatile boolean refused;

    private record Value(
            long done, @Nullable Long total, @Nullable String note) {}

    public ProgressWriter(Claims claims, ClaimRef claim) {
        this.claims = claims;
        this.claim = claim;
    }

    public void report(long done, long total, @Nullable String note) {
        unwritten.set(new Value(Math.max(0, done), total < 0 ? null : total, note));
        if (!refused && busy.compareAndSet(false, true)) {
            awaitBriefly(this::writeAndLookAgain);
        }
    }

    /** Writes the last value, before the run ends and accepts none. */
    public void finish() {
        if (busy.get()) {
            awaitBriefly(this::write);
        }
    }

    private void writeAndLookAgain() {
        write();
        CompletableFuture.delayedExecutor(INTERVAL_MILLIS, TimeUnit.MILLISECONDS, THREADS)
                .execute(() -> {
                    busy.set(false);
                    if (unwritten.get() != null && busy.compareAndSet(false, true)) {
                        writeAndLookAgain();
                    }
                });
    }

    private synchronized void write() {
        Value value = unwritten.getAndSet(null);
        try {
            if (value != null && !refused) {
                claims.progress(claim, value.done(), value.total(), value.note());
            }
        } catch (RuntimeException failed) {
            refused = failed instanceof ConflictException; // The claim is lost, or the board cannot be upgraded yet.
            WorkerThreads.LOG.debug("The progress of task {} was not stored", claim.taskId(), failed);
        }
    }

    private static void awaitBriefly(Runnable write) {
        try {
            CompletableFuture.runAsync(write, THREADS).get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException slow) {
            WorkerThreads.LOG.debug("Progress is stored late or not at all", slow);
        }
    }
}
