package io.kanban.internal.worker;

import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunEnd;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a worker's threads share: the jobs that wait, run and have finished, under one lock. */
final class JobQueue {
    /** How long an outcome may wait for others to share its commit, while prefetched work remains. */
    private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final int concurrency;
    private final int prefetch;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition forHandlers = lock.newCondition();
    private final Condition forClaimLoop = lock.newCondition();
    private final Condition forRenewer = lock.newCondition();
    private final Deque<Job> waiting = new ArrayDeque<>();
    private final Set<Job> running = new HashSet<>();
    private final List<Finished> finished = new ArrayList<>();

    /** What the claim loop has taken and the board has not yet accepted. These leases still need renewing. */
    private final Deque<Finished> unrecorded = new ArrayDeque<>();

    private long firstFinishedAt;
    private boolean nudged;
    private volatile boolean closing;

    private record Finished(Job job, ClaimReport report) {}

    /**
     * One turn of the claim loop.
     *
     * @param held the jobs that wait or run, as of the same instant as the reports
     */
    record Turn(List<ClaimReport> reports, int starting, int prefetching, List<Job> held, boolean closing) {
        boolean isLast() {
            return closing && held.isEmpty();
        }
    }

    JobQueue(int concurrency, int prefetch) {
        this.concurrency = concurrency;
        this.prefetch = prefetch;
    }

    /** The next job for a handler; null once there will be none. */
    @Nullable
    Job take() {
        lock.lock();
        try {
            while (waiting.isEmpty() && !closing) {
                forHandlers.awaitUninterruptibly();
            }
            Job job = closing ? null : waiting.remove();
            if (job != null) {
                running.add(job);
            }
            return job;
        } finally {
            lock.unlock();
        }
    }

    void finish(Job job, ClaimReport report) {
        locked(() -> {
            running.remove(job);
            addFinished(job, report);
        });
    }

    void add(List<Job> jobs) {
        locked(() -> {
            waiting.addAll(jobs);
            for (int i = 0; i < Math.min(jobs.size(), concurrency); i++) {
                forHandlers.signal();
                forRenewer.signal();
            }
        });
    }

    /** Adds a job that the calling thread is about to run itself. */
    void addRunning(Job job) {
        locked(() -> {
            running.add(job);
            forRenewer.signal();
        });
    }

    /** Makes the claim loop take a turn. */
    void nudge() {
        locked(() -> {
            nudged = true;
            forClaimLoop.signal();
        });
    }

    /** Waits until there is something for the claim loop to do, or for this long. */
    Turn nextTurn(long atMostNanos) throws InterruptedException {
        long start = System.nanoTime();
        lock.lock();
        try {
            while (!nudged && !(closing && !waiting.isEmpty()) && (finished.isEmpty() || !runsLow())) {
                long now = System.nanoTime();
                // An outcome that came during the last turn has had no chance yet to gather the jobs of that turn.
                long gathered = Math.min(now - firstFinishedAt, now - start);
                long left = Math.min(
                        atMostNanos - (now - start), finished.isEmpty() ? Long.MAX_VALUE : GATHER_NANOS - gathered);
                if (left <= 0) {
                    break;
                }
                forClaimLoop.awaitNanos(left);
            }
            return takeTurn();
        } finally {
            lock.unlock();
        }
    }

    Turn takeTurn() {
        lock.lock();
        try {
            nudged = false;
            if (closing) {
                releaseWaiting(job -> true);
            }
            unrecorded.addAll(finished);
            finished.clear();
            List<Job> held = new ArrayList<>(running);
            held.addAll(waiting);
            int starting = closing ? 0 : Math.max(0, concurrency - held.size());
            int prefetching = closing ? 0 : Math.max(0, prefetch - Math.max(0, held.size() - concurrency));
            return new Turn(unrecorded.stream().map(Finished::report).toList(), starting, prefetching, held, closing);
        } finally {
            lock.unlock();
        }
    }

    /** The board has accepted this many of the turn's reports, from the first on. */
    void recorded(int reports) {
        locked(() -> {
            for (int i = 0; i < reports; i++) {
                unrecorded.remove();
            }
        });
    }

    /** Waits until the worker has a lease to keep, and returns every job that has one. */
    List<Job> awaitLeases() throws InterruptedException {
        lock.lock();
        try {
            while (waiting.isEmpty() && running.isEmpty() && allRecorded()) {
                forRenewer.await();
            }
            List<Job> jobs = new ArrayList<>(running);
            jobs.addAll(waiting);
            finished.forEach(one -> jobs.add(one.job()));
            unrecorded.forEach(one -> jobs.add(one.job()));
            return jobs;
        } finally {
            lock.unlock();
        }
    }

    /** A stopped job that has not started need not hold its task until its turn comes. */
    void releaseStopped() {
        locked(() -> releaseWaiting(Job::isStopped));
    }

    void stopRunning(RunEnd reason) {
        locked(() -> running.forEach(job -> job.stop(reason)));
    }

    /** Reports the running jobs without waiting for their handlers. They stay here, so their tasks stay held. */
    void abandonRunning() {
        locked(() -> running.forEach(job -> addFinished(job, job.abandoned())));
    }

    boolean allRecorded() {
        lock.lock();
        try {
            return waiting.isEmpty() && finished.isEmpty() && unrecorded.isEmpty();
        } finally {
            lock.unlock();
        }
    }

    void close() {
        locked(() -> {
            closing = true;
            forHandlers.signalAll();
            nudge();
        });
    }

    boolean isClosing() {
        return closing;
    }

    private void releaseWaiting(Predicate<Job> which) {
        for (int left = waiting.size(); left > 0; left--) {
            Job job = waiting.remove();
            if (which.test(job)) {
                addFinished(job, job.report(Job.RELEASED));
            } else {
                waiting.add(job);
            }
        }
    }

    private void addFinished(Job job, ClaimReport report) {
        if (finished.isEmpty()) {
            firstFinishedAt = System.nanoTime();
        }
        finished.add(new Finished(job, report.withLog(job.log().text())));
        if (finished.size() == 1 || runsLow()) {
            forClaimLoop.signal();
        }
    }

    private boolean runsLow() {
        return waiting.size() <= prefetch / 2;
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
