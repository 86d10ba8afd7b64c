package io.kanban.dispatch.internal;

import io.kanban.TaskStatus;
import io.kanban.dispatch.internal.attempt.AttemptControl;
import io.kanban.dispatch.internal.attempt.StopCause;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt that this dispatcher is supervising. It occupies a slot until the board has recorded its end. */
final class ActiveAttempt {
    private static final Logger LOG = LoggerFactory.getLogger(ActiveAttempt.class);
    private static final long AFTER_A_BUG_MILLIS = 1_000;

    final long runId;
    final long taskId;
    /**
     * Identifies the run, because run ids repeat after a board is restored or replaced. Null if the attempt is known
     * only from its run file.
     */
    final @Nullable String token;

    final String mark;
    final AttemptControl control;
    final long enteredAt = MonotonicClock.now();
    private final CountDownLatch threadEnded = new CountDownLatch(1);
    volatile @Nullable AttemptEnd end;
    /** The board has no record of this run, so only this object stops the task from starting again on this host. */
    boolean forgotten;
    /** True if this dispatcher claimed the attempt, false if it adopted it. */
    boolean fresh;

    @Nullable
    ProcessIdentity recordedWorker;

    /** The lane, if it is a hook's own. Such an attempt takes one of that hook's slots, and none of the workers'. */
    @Nullable
    String hookLane;

    /** A way to supervise the attempt until it ends. */
    interface Watch {
        AttemptEnd run() throws InterruptedException;
    }

    ActiveAttempt(long runId, long taskId, @Nullable String token, String mark, AttemptControl control) {
        this.runId = runId;
        this.taskId = taskId;
        this.token = token;
        this.mark = mark;
        this.control = control;
    }

    /** Acts on the outcome that the board has for this run, if it has one. */
    void follow(Attempt onBoard) {
        String outcome = onBoard.run().outcome().orElse(null);
        if (outcome == null) {
            return;
        }
        if (outcome.equals("cancelled") || onBoard.task().status() == TaskStatus.CANCELLED) {
            control.stop(StopCause.CANCEL);
        } else if (outcome.equals("expired") || outcome.equals("interrupted")) {
            control.stop(StopCause.FORGOTTEN);
        } else if (outcome.equals("suspended")) {
            control.stop(StopCause.SUSPENDED);
        } else if (onBoard.overruled()) {
            control.stop(StopCause.OVERRULED);
        }
        control.settled();
    }

    /**
     * The work of the attempt's thread. If supervising throws, the state of the processes is unknown, so {@code again}
     * must adopt the attempt from its run file.
     */
    void watch(Watch first, Watch again, ProblemLog bugs) {
        try {
            for (Watch watch = first; end == null; watch = again) {
                try {
                    end = watch.run();
                } catch (RuntimeException | OutOfMemoryError bug) {
                    LOG.debug("supervising task {} failed", taskId, bug);
                    String problem = "supervising task " + taskId + " failed: " + ProblemLog.describe(bug);
                    bugs.raise(problem);
                    control.problem(problem);
                    control.pause(AFTER_A_BUG_MILLIS);
                }
            }
        } catch (InterruptedException left) {
            LOG.debug("leaving task {} to the next dispatcher", taskId);
        } finally {
            threadEnded.countDown();
        }
    }

    /** Returns whether {@link #watch} ended in time. */
    boolean awaitThreadEnd(long millis) throws InterruptedException {
        return threadEnded.await(millis, TimeUnit.MILLISECONDS);
    }
}
