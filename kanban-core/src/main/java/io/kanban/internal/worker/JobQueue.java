package io.kanban.worker;

import io.kanban.internal.model.Report;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What a worker's threads share: the jobs that wait, run and have finished, under one lock. */
final class Desk {
    /** How long an outcome may wait for others to share its commit, while prefetched work remains. */
    private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final int concurrency;
    private final int prefetch;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition forHandlers = lock.newCondition();
    private final Condition forClerk = lock.newCondition();
    private final Condition forCallers = lock.newCondition();
    private final Deque<Job> waiting = new ArrayDeque<>();
    private final Set<Job> running = new HashSet<>();
    private List<Report> finished = new ArrayList<>();
    private long firstFinishedAt;
    private boolean nudged;
    private boolean closing;
    private boolean ended;
    private long idleQuestions;
    private long idleAnswers;
    private @Nullable RuntimeException failure;

    /**
     * One turn of the clerk.
     *
     * @param held the jobs that wait or run, as of the same instant as the reports, so that each job is in one of the two
     * @param question how many callers had asked whether the worker is idle before this turn began
     */
    record Turn(List<Report> reports, int starting, int prefetching, List<Job> held, boolean closing, long question) {
        boolean holdsJobs() {
            return !held.isEmpty();
        }
    }

    Desk(int concurrency, int prefetch) {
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

    void finish(Job job, Outcome outcome) {
        Report report = outcome.toReport(job.claim.ref());
        locked(() -> {
            running.remove(job);
            if (finished.isEmpty()) {
                firstFinishedAt = System.nanoTime();
            }
            finished.add(report);
            if (finished.size() == 1 || runsLow()) {
                forClerk.signal();
            }
        });
    }

    void add(List<Job> jobs) {
        locked(() -> {
            waiting.addAll(jobs);
            for (int i = 0; i < Math.min(jobs.size(), concurrency); i++) {
                forHandlers.signal();
            }
        });
    }

    /** Makes the clerk take a turn. */
    void nudge() {
        locked(() -> {
            nudged = true;
            forClerk.signal();
        });
    }

    /** Waits until there is something for the clerk to do, or for this long. */
    Turn nextTurn(long atMostNanos) throws InterruptedException {
        long start = System.nanoTime();
        lock.lock();
        try {
            while (!nudged && !(closing && !waiting.isEmpty()) && (finished.isEmpty() || !runsLow())) {
                long now = System.nanoTime();
                long left = Math.min(
                        atMostNanos - (now - start),
                        finished.isEmpty() ? Long.MAX_VALUE : GATHER_NANOS - (now - firstFinishedAt));
                if (left <= 0) {
                    break;
                }
                forClerk.awaitNanos(left);
            }
            nudged = false;
            while (closing && !waiting.isEmpty()) {
                finished.add(Outcome.released().toReport(waiting.remove().claim.ref()));
            }
            List<Report> reports = finished;
            finished = new ArrayList<>();
            int held = running.size() + waiting.size();
            int starting = closing ? 0 : Math.max(0, concurrency - held);
            int prefetching = closing ? 0 : Math.max(0, prefetch - Math.max(0, held - concurrency));
            return new Turn(reports, starting, prefetching, held(), closing, idleQuestions);
        } finally {
            lock.unlock();
        }
    }

    List<Job> held() {
        List<Job> jobs = new ArrayList<>();
        locked(() -> {
            jobs.addAll(running);
            jobs.addAll(waiting);
        });
        return jobs;
    }

    boolean awaitIdle(long nanos) {
        lock.lock();
        try {
            long question = ++idleQuestions;
            nudge();
            for (long left = nanos; idleAnswers < question && !ended && left > 0; ) {
                left = forCallers.awaitNanos(left);
            }
            throwFailureOnce();
            return idleAnswers >= question;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            lock.unlock();
        }
    }

    void answerIdle(long question) {
        locked(() -> {
            idleAnswers = question;
            forCallers.signalAll();
        });
    }

    void close() {
        locked(() -> {
            closing = true;
            forHandlers.signalAll();
            nudge();
        });
    }

    /** The clerk has stopped, for this reason if it was not closed. */
    void end(@Nullable RuntimeException cause) {
        locked(() -> {
            close();
            running.forEach(Job::stop);
            ended = true;
            failure = cause;
            forCallers.signalAll();
        });
    }

    /** Once only, because try-with-resources cannot add an exception to itself as suppressed. */
    void throwFailureOnce() {
        locked(() -> {
            RuntimeException cause = failure;
            failure = null;
            if (cause != null) {
                throw cause;
            }
        });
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
