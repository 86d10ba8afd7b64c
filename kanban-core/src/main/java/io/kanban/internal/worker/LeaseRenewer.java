package io.kanban.internal.worker;

import io.kanban.Claim;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.spi.WorkerBackend;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Keeps the lease of every job from its claim until its outcome is recorded, stores its log meanwhile, and stops the jobs whose runs somebody else
 * has settled. It has a thread and transactions of its own, because the claim loop can wait long for a locked task.
 */
final class LeaseRenewer {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Wake-ups can be lost, so the runs are read this often even if none came. */
    private static final long POLL_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final WorkerBackend workerBackend;
    private final Wakeups wakeups;
    private final JobQueue queue;
    private final WorkerStatus status;
    private long seenGeneration;
    private long checkedAt = System.nanoTime();
    private long logsStoredAt = System.nanoTime() - LOG_NANOS;

    LeaseRenewer(BoardInternals board, WorkerBackend workerBackend, JobQueue queue, WorkerStatus status) {
        this.workerBackend = workerBackend;
        this.wakeups = board.wakeups();
        this.queue = queue;
        this.status = status;
    }

    /** Runs until interrupted. Throws if the board can no longer be used. */
    void run() throws InterruptedException {
        while (true) {
            long pause = TICK_NANOS;
            try {
                pause = tend(queue.awaitLeases());
            } catch (RuntimeException | OutOfMemoryError problem) {
                status.outlast(problem);
            }
            TimeUnit.NANOSECONDS.sleep(pause);
        }
    }

    /** Returns how long the jobs can now be left alone. */
    private long tend(List<Job> jobs) {
        jobs.forEach(Job::checkTimeout);
        long now = System.nanoTime();
        long generation = wakeups.generation();
        long sinceCheck = now - checkedAt;
        if (untilRenewal(jobs, now) <= 0) {
            Set<Long> started =
                    jobs.stream().filter(Job::hasStarted).map(Job::runId).collect(Collectors.toSet());
            Set<Long> busy = workerBackend.renew(claims(jobs), started);
            stopSettled(jobs);
            // A run that is gone counts as renewed too, or it would stay due for as long as its handler lingers.
            jobs.stream().filter(job -> !busy.contains(job.runId())).forEach(job -> job.renewed(now));
        } else if (sinceCheck >= (generation != seenGeneration ? TICK_NANOS : POLL_NANOS)) {
            // Most short jobs end before they are old enough to be read, which keeps this thread out of their way.
            List<Job> stoppable =
                    jobs.stream().filter(job -> !job.hasReturned()).toList();
            List<Job> old = stoppable.stream()
                    .filter(job -> job.ageNanos(now) >= TICK_NANOS)
                    .toList();
            if (!old.isEmpty()) {
                stopSettled(old);
            }
            if (old.size() == stoppable.size()) {
                seenGeneration = generation;
            }
            checkedAt = now;
        }
        if (now - logsStoredAt >= LOG_NANOS) {
            storeLogs(jobs, now);
        }
        long due = untilRenewal(jobs, System.nanoTime());
        return Math.max(SHORTEST_PAUSE_NANOS, Math.min(TICK_NANOS, due));
    }

    /** A short job's log costs no commit of its own: it is stored with the outcome. */
    private void storeLogs(List<Job> jobs, long now) {
        Map<Job, JobLog.Snapshot> logs = new HashMap<>();
        for (Job job : jobs) {
            if (job.ageNanos(now) >= TICK_NANOS && job.log().hasUnstored()) {
                logs.put(job, job.log().snapshot());
            }
        }
        if (logs.isEmpty()) {
            return;
        }
        logsStoredAt = now;
        Set<Long> busy = workerBackend.storeLogs(logs.entrySet().stream()
                .map(log -> new WorkerBackend.Note(
                        log.getKey().claim(), log.getValue().text()))
                .toList());
        logs.forEach((job, log) -> {
            if (!busy.contains(job.runId())) {
                job.log().stored(log);
            }
        });
    }

    private void stopSettled(List<Job> jobs) {
        Set<Long> open = workerBackend.undisturbedRuns(claims(jobs));
        status.reachedBoard();
        jobs.stream().filter(job -> !open.contains(job.runId())).forEach(job -> job.stop(Job.RELEASED));
        queue.releaseStopped();
    }

    private static long untilRenewal(List<Job> jobs, long now) {
        return jobs.stream().mapToLong(job -> job.nanosUntilRenewal(now)).min().orElse(TICK_NANOS);
    }

    private static List<Claim> claims(List<Job> jobs) {
        return jobs.stream().map(Job::claim).toList();
    }
}
