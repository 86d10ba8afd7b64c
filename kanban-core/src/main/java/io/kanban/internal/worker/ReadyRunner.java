package io.kanban.internal.worker;

import io.kanban.Claim;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.process.Threads;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.internal.text.Checks;
import io.kanban.worker.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs the tasks that are due, one after another, on the calling thread. It takes all its times from the board, and
 * throws the board's errors to the caller. Each instance serves one call.
 */
public final class ReadyRunner implements JobHost {
    private static final long STOP_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final BoardInternals board;
    private final WorkerBackend workerBackend;
    private final WorkerSettings settings;
    private final JobQueue queue = new JobQueue(1, 0);
    private final NoteQueue notes = new NoteQueue(this::writeNotes);
    private final WorkerStatus status;
    private final LeaseRenewer leases;
    private final JobRunner runner;

    public ReadyRunner(BoardInternals board, WorkerSettings settings) {
        this.board = board;
        this.settings = settings;
        workerBackend = settings.newBackend(board);
        status = new WorkerStatus(settings.listener());
        leases = new LeaseRenewer(board, workerBackend, queue, status);
        runner = new JobRunner(settings.calls(), this, this::watch);
    }

    /** Returns how many runs there were. */
    public int runReady() {
        Thread renewer = startRenewer();
        try {
            return runDue();
        } finally {
            stop(renewer);
        }
    }

    /** Moves the clock from one due time to the next, until the span has passed, and runs what is due at each. */
    public int runFor(Duration span, ManualClock clock) {
        if (board.now().toEpochMilli() != clock.millis()) {
            throw Checks.invalid("the board does not run on this clock: open it with Kanban.at(...).clock(clock)");
        }
        Instant end = clock.instant().plus(span);
        Thread renewer = startRenewer();
        try {
            int runs = runDue();
            while (clock.instant().isBefore(end) && !Thread.currentThread().isInterrupted()) {
                Instant now = clock.instant();
                clock.advance(Duration.between(now, nextStop(now, end)));
                runs += runDue();
            }
            return runs;
        } finally {
            stop(renewer);
        }
    }

    @Override
    public BoardInternals board() {
        return board;
    }

    @Override
    public boolean isRunning() {
        return true;
    }

    /** It is not listed as a worker, so only a lease can lapse. */
    @Override
    public boolean isCutOff() {
        return false;
    }

    @Override
    public void note(Job job, String text) {
        notes.add(job, text);
    }

    private Instant nextStop(Instant now, Instant end) {
        Optional<Instant> tick = board.ticker().tick();
        Optional<Instant> task =
                workerBackend.outlook(settings.request(), List.of()).nextChange();
        return Stream.concat(tick.stream(), task.stream())
                .filter(time -> time.isAfter(now) && time.isBefore(end))
                .min(Comparator.naturalOrder())
                .orElse(end);
    }

    private int runDue() {
        int runs = 0;
        while (!Thread.currentThread().isInterrupted()) {
            board.ticker().tick();
            long start = System.nanoTime();
            List<Claim> claimed = workerBackend.exchange(List.of(), settings.request(), 1, 0, List.of());
            if (claimed.isEmpty()) {
                break;
            }
            run(new Job(claimed.get(0), start));
            runs++;
        }
        return runs;
    }

    private void run(Job job) {
        queue.addRunning(job);
        queue.finish(job, runner.run(job));
        List<ClaimReport> reports = queue.takeTurn().reports();
        try {
            notes.write(workerBackend);
            reports.forEach(report -> ClaimLoop.recordAlone(workerBackend, report, settings.request(), List.of()));
            queue.recorded(reports.size());
        } finally {
            if (job.wasInterruptedFromOutside()) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** A test may move the clock from the handler or from another thread, and no timer hears of that. */
    private Runnable watch(Job job, Duration timeout) {
        Instant deadline = job.claim().run().startedAt().plus(timeout);
        job.checkTimeoutWith(() -> {
            try {
                if (!board.now().isBefore(deadline)) {
                    job.timeOut(timeout);
                }
            } catch (RuntimeException boardAway) {
                // The renewer checks again shortly, and reports the board's problem.
            }
        });
        return () -> {
            job.checkTimeout();
            job.checkTimeoutWith(null);
        };
    }

    private void writeNotes() {
        try {
            notes.write(workerBackend);
        } catch (RuntimeException boardAway) {
            // The notes stay queued, and are written before the outcome.
        }
    }

    /** A long handler must keep its lease and hear of a cancel, like one under a worker. */
    private Thread startRenewer() {
        return Threads.start("worker-leases", () -> {
            try {
                leases.run();
            } catch (InterruptedException | RuntimeException over) {
                // The call has ended, or the board has, which the calling thread finds out for itself.
            }
        });
    }

    /** A test may remove the board as soon as the call returns, so the thread should have left it by then. */
    private static void stop(Thread renewer) {
        renewer.interrupt();
        Interrupts.deferredDuring(STOP_NANOS, left -> {
            TimeUnit.NANOSECONDS.timedJoin(renewer, left);
            return true;
        });
    }
}
