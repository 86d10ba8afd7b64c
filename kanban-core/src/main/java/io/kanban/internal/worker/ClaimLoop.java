package io.kanban.worker;

import io.kanban.Board;
import io.kanban.BoardUnusableException;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Claims;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.NotFoundException;
import io.kanban.Run;
import io.kanban.internal.model.Report;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.spi.Working;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's one line to the board: it records outcomes, claims and renews, as much as it can in each transaction. */
final class Clerk {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LOST_RACE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long WARN_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int TRIES_WHILE_CLOSING = 3;
    private static final Set<String> HOPELESS = Set.of("closed", "board_removed", "no_board");

    private final Claims claims;
    private final BoardInternals board;
    private final Working working;
    private final ClaimRequest request;
    private final Desk desk;
    private final List<Report> unrecorded = new ArrayList<>();
    private final AtomicBoolean boardChanged = new AtomicBoolean();

    /** Whether the last claim came up short, so that the next waits for a sign of work. */
    private volatile boolean starved;

    private long checkedAt = System.nanoTime();
    private long warnedAt = System.nanoTime() - WARN_NANOS;
    private int failuresWhileClosing;

    Clerk(Board board, ClaimRequest request, Desk desk) {
        this.claims = board.claims();
        this.board = BoardInternals.of(board);
        this.working = this.board.working();
        this.request = request;
        this.desk = desk;
    }

    /** Passes the board's wake-ups on, until interrupted. It also keeps timeouts while the board holds the clerk up. */
    void listen() {
        try {
            Wakeups wakeups = board.wakeups();
            long timedAt = System.nanoTime();
            for (long seen = wakeups.generation(); !Thread.interrupted(); ) {
                wakeups.await(seen, POLL);
                long generation = wakeups.generation();
                if (generation != seen) {
                    seen = generation;
                    boardChanged.set(true);
                    if (starved) {
                        desk.nudge();
                    }
                }
                long now = System.nanoTime();
                if (now - timedAt >= CHECK_NANOS) {
                    timedAt = now;
                    desk.held().stream().filter(job -> job.timedOut(now)).forEach(Job::stop);
                }
                // A busy board would otherwise wake this thread for every commit, to no purpose.
                TimeUnit.MILLISECONDS.sleep(starved ? 1 : 20);
            }
        } catch (InterruptedException | KanbanException over) {
            // The clerk has stopped, or will meet the same error itself.
        }
    }

    void run(Thread listener) {
        RuntimeException failure = null;
        try {
            for (long pause = 0; pause >= 0; ) {
                pause = takeTurn(desk.nextTurn(pause));
            }
        } catch (InterruptedException interrupted) {
            failure = new KanbanException("interrupted", "the worker's thread was interrupted", null, interrupted);
        } catch (RuntimeException fatal) {
            LOG.error("The worker has stopped: {}", fatal.toString());
            failure = fatal;
        } catch (Error fatal) {
            failure = new KanbanException("internal", "the worker has stopped: " + fatal, null, fatal);
            throw fatal;
        } finally {
            listener.interrupt();
            desk.end(failure);
        }
    }

    /** Returns how long to wait before the next turn at most, or -1 if there is none. */
    private long takeTurn(Desk.Turn turn) throws InterruptedException {
        unrecorded.addAll(turn.reports());
        try {
            long pause = exchange(turn);
            if (turn.closing() && !turn.holdsJobs()) {
                return -1;
            }
            return Math.max(0, Math.min(pause, tendJobs()));
        } catch (BoardUnusableException fatal) {
            throw fatal;
        } catch (KanbanException passing) {
            if (HOPELESS.contains(passing.code())
                    || (turn.closing() && !turn.holdsJobs() && ++failuresWhileClosing >= TRIES_WHILE_CLOSING)) {
                throw passing;
            }
            if (System.nanoTime() - warnedAt >= WARN_NANOS) {
                warnedAt = System.nanoTime();
                LOG.warn("The worker keeps its outcomes and will try again: {}", passing.getMessage());
            }
            TimeUnit.NANOSECONDS.sleep(POLL.toNanos());
            return 0;
        }
    }

    private long exchange(Desk.Turn turn) {
        // A task that is not safe to prefetch may head the queue, so only an idle handler is worth a look.
        if (unrecorded.isEmpty() && turn.starting() == 0) {
            return POLL.toNanos();
        }
        if (unrecorded.isEmpty() && starved) {
            Supervision.Outlook outlook = working.outlook(request);
            if (!outlook.claimable()) {
                if (!outlook.pending() && !turn.holdsJobs()) {
                    desk.answerIdle(turn.question());
                }
                Duration next = outlook.nextChange()
                        .map(at -> Duration.between(board.now(), at))
                        .orElse(POLL);
                return Collections.min(List.of(next, POLL)).toNanos();
            }
        }
        boolean lostRace = starved && unrecorded.isEmpty();
        long start = System.nanoTime();
        List<Claim> claimed = send(turn);
        starved = claimed.size() < turn.starting();
        desk.add(claimed.stream().map(claim -> new Job(claim, claims, start)).toList());
        if (starved) {
            return lostRace && claimed.isEmpty() ? LOST_RACE_NANOS : 0;
        }
        return POLL.toNanos();
    }

    private List<Claim> send(Desk.Turn turn) {
        try {
            List<Claim> claimed = working.exchange(
                    List.copyOf(unrecorded), request, turn.starting(), turn.prefetching(), living(turn));
            unrecorded.clear();
            return claimed;
        } catch (InvalidInputException | NotFoundException | ConflictException refused) {
            if (unrecorded.isEmpty()) {
                throw refused;
            }
            recordOneByOne();
            return List.of();
        }
    }

    private static Set<Long> living(Desk.Turn turn) {
        return turn.held().stream()
                .filter(job -> !job.isStopped())
                .map(job -> job.run().id())
                .collect(Collectors.toSet());
    }

    /** One outcome's successors were refused. That fails its own attempt, and spoils no other. */
    private void recordOneByOne() {
        while (!unrecorded.isEmpty()) {
            Report report = unrecorded.get(0);
            try {
                working.exchange(List.of(report), request, 0, 0, Set.of());
            } catch (InvalidInputException | NotFoundException | ConflictException refused) {
                Outcome failure = Outcome.failed("its successors were refused: " + refused.getMessage());
                working.exchange(List.of(failure.toReport(report.claim())), request, 0, 0, Set.of());
            }
            unrecorded.remove(0);
        }
    }

    /** Renews leases, and stops the jobs that have timed out or lost their claim. Returns how long that can now wait. */
    private long tendJobs() {
        long now = System.nanoTime();
        List<Job> jobs = desk.held();
        long pause = jobs.isEmpty() ? Long.MAX_VALUE : CHECK_NANOS;
        boolean renew = false;
        for (Job job : jobs) {
            if (job.timedOut(now)) {
                job.stop();
            }
            long due = job.nanosUntilDue(now);
            renew |= due <= 0;
            pause = Math.min(pause, due);
        }
        if (renew) {
            Set<Long> started = jobs.stream()
                    .filter(Job::hasStarted)
                    .map(job -> job.run().id())
                    .collect(Collectors.toSet());
            stopAllBut(jobs, working.renew(jobs.stream().map(job -> job.claim).toList(), started));
            jobs.forEach(job -> job.renewed(now));
        } else if (!jobs.isEmpty() && now - checkedAt >= CHECK_NANOS && boardChanged.getAndSet(false)) {
            checkedAt = now;
            stopAllBut(
                    jobs, working.runs(jobs.stream().map(job -> job.run().id()).toList()));
        }
        return pause;
    }

    private static void stopAllBut(List<Job> jobs, List<Run> runs) {
        Set<Long> open = runs.stream()
                .filter(run -> run.outcome().isEmpty())
                .map(Run::id)
                .collect(Collectors.toSet());
        jobs.stream().filter(job -> !open.contains(job.run().id())).forEach(Job::stop);
    }
}
