package io.kanban.internal.worker;

import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.NotFoundException;
import io.kanban.OutcomeUnknownException;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.spi.WorkerBackend;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Records outcomes and claims tasks, as much as it can in each transaction. It may wait long for a locked row. */
final class ClaimLoop {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final long LOST_RACE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** How long a worker that claimed in vain after a wake-up asks before it claims. */
    private static final long CAUTION_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long NEAR_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    /** A closed worker gives up on its last outcomes only after both this many tries and this long. */
    private static final int TRIES_WHILE_CLOSING = 3;

    private static final long NANOS_WHILE_CLOSING = TimeUnit.SECONDS.toNanos(10);

    private final BoardInternals board;
    private final WorkerBackend workerBackend;
    private final ClaimRequest request;
    private final JobQueue queue;
    private final NoteQueue notes;
    private final WorkerStatus status;
    private final Presence presence;

    /** Whether the last claim came up short, so that the next waits for a sign of work. */
    private volatile boolean starved;

    /** Ends the listener's rest once the loop is starved. */
    private final Semaphore hunger = new Semaphore(0);

    /** The generation of the wake-ups at which the board last had nothing for this worker, unless it has claimed since. */
    private OptionalLong emptyAt = OptionalLong.empty();

    private long claimedInVainAt = System.nanoTime() - CAUTION_NANOS;

    /**
     * Whether the loop is about to look at the board anyway. Workers that share a rate would otherwise each look again
     * after every start and every end, and delay the one whose claim is due.
     */
    private volatile boolean lookIsNear;
    /** Whether a claim may have committed without this worker learning of its tasks. */
    private boolean inDoubt;

    private int failuresWhileClosing;
    private long firstFailureWhileClosing;

    ClaimLoop(
            BoardInternals board,
            WorkerBackend workerBackend,
            ClaimRequest request,
            JobQueue queue,
            NoteQueue notes,
            WorkerStatus status,
            Presence presence) {
        this.presence = presence;
        this.board = board;
        this.workerBackend = workerBackend;
        this.request = request;
        this.queue = queue;
        this.notes = notes;
        this.status = status;
    }

    /** Passes the board's wake-ups on to the loop, until interrupted. */
    void listen() {
        try {
            ChangeWatcher changes = new ChangeWatcher(board.wakeups());
            while (true) {
                if (changes.await(POLL) && starved && !lookIsNear) {
                    queue.nudge();
                }
                // A busy board would otherwise wake this thread for every commit, to no purpose.
                hunger.drainPermits();
                boolean unused = hunger.tryAcquire(starved ? 1 : 20, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException | RuntimeException over) {
            // Wake-ups are hints: the loop polls as well, and meets any lasting error itself.
        }
    }

    /** Returns once the worker is closed and every outcome is recorded. Throws if it cannot go on. */
    void run() throws InterruptedException {
        for (long pause = 0; ; ) {
            lookIsNear = pause <= NEAR_NANOS;
            JobQueue.Turn turn = queue.nextTurn(pause);
            lookIsNear = false;
            try {
                pause = takeTurn(turn);
                if (turn.isLast()) {
                    presence.withdraw();
                    return;
                } else if (turn.closing()) {
                    status.changed();
                }
            } catch (RuntimeException | OutOfMemoryError problem) {
                inDoubt |= problem instanceof OutcomeUnknownException;
                status.outlast(problem);
                if (turn.isLast() && hasTriedEnough()) {
                    throw problem;
                }
                TimeUnit.NANOSECONDS.sleep(POLL.toNanos());
                pause = 0;
            }
        }
    }

    private boolean hasTriedEnough() {
        if (failuresWhileClosing++ == 0) {
            firstFailureWhileClosing = System.nanoTime();
        }
        return failuresWhileClosing >= TRIES_WHILE_CLOSING
                && System.nanoTime() - firstFailureWhileClosing >= NANOS_WHILE_CLOSING;
    }

    /** Returns how long to wait before the next turn at most. */
    private long takeTurn(JobQueue.Turn turn) {
        // Notes go first, because a run that has ended accepts none.
        notes.write(workerBackend);
        List<Claim> held = turn.held().stream().map(Job::claim).toList();
        if (inDoubt) {
            record(turn.reports(), held, 0, 0);
            workerBackend.releaseAllBut(held);
            inDoubt = false;
            queue.nudge();
            return 0;
        }
        boolean reporting = !turn.reports().isEmpty();
        // A task that is not safe to prefetch may head the queue, so only an idle handler is worth a look.
        if (!reporting && turn.starting() == 0) {
            return POLL.toNanos();
        }
        boolean unasked = !reporting && starved && mayClaimUnasked();
        if (!reporting && starved && !unasked) {
            long generation = board.wakeups().generation();
            long question = status.lastIdleQuestion();
            if (held.isEmpty() && !status.isIdle(question)) {
                board.ticker().tick(); // A worker is not idle while a schedule or a hook is about to give it a task.
            }
            Supervision.Outlook outlook = workerBackend.outlook(request, held);
            status.reachedBoard();
            if (!outlook.claimable()) {
                emptyAt = OptionalLong.of(generation);
                if (!outlook.pending() && held.isEmpty() && !awaitsWebhooks(question)) {
                    status.answerIdle(question);
                }
                Duration next = outlook.nextChange()
                        .map(at -> Duration.between(board.now(), at))
                        .orElse(POLL);
                return Math.max(
                        LOST_RACE_NANOS, Collections.min(List.of(next, POLL)).toNanos());
            }
        }
        if (!turn.closing()) {
            presence.ensureListed();
        }
        boolean lostRace = starved && !reporting && !unasked;
        emptyAt = OptionalLong.empty();
        long start = System.nanoTime();
        List<Claim> claimed = record(turn.reports(), held, turn.starting(), turn.prefetching());
        starved = claimed.size() < turn.starting();
        queue.add(claimed.stream().map(claim -> new Job(claim, start)).toList());
        if (unasked && claimed.isEmpty()) {
            claimedInVainAt = System.nanoTime();
        }
        if (starved) {
            hunger.release();
            return lostRace && claimed.isEmpty() ? LOST_RACE_NANOS : 0;
        }
        return POLL.toNanos();
    }

    /**
     * Whether to claim without first asking if there is a task. On a server, a claim that finds nothing holds up nobody,
     * and asking would take nearly as long. So a worker that is woken claims at once, unless that has just been in vain.
     */
    private boolean mayClaimUnasked() {
        return emptyAt.isPresent()
                && board.boardLocation().spansHosts()
                && board.wakeups().generation() != emptyAt.getAsLong()
                && System.nanoTime() - claimedInVainAt >= CAUTION_NANOS;
    }

    /** Whoever waits for the worker to be idle expects the hooks' posts that are due to have been made. */
    private boolean awaitsWebhooks(long question) {
        return !status.isIdle(question)
                && board.deliveries().anyUntriedSince(Instant.ofEpochMilli(Long.MAX_VALUE), false, Instant.EPOCH);
    }

    private List<Claim> record(List<ClaimReport> reports, List<Claim> held, int starting, int prefetching) {
        try {
            List<Claim> claimed = workerBackend.exchange(reports, request, starting, prefetching, held);
            queue.recorded(reports.size());
            status.reachedBoard();
            return claimed;
        } catch (InvalidInputException | NotFoundException | ConflictException refused) {
            if (reports.isEmpty()) {
                throw refused;
            }
            for (ClaimReport report : reports) {
                recordAlone(workerBackend, report, request, held);
                queue.recorded(1);
            }
            return List.of();
        }
    }

    /** If the outcome's successors are refused, that fails its own attempt, and spoils no other. */
    static void recordAlone(WorkerBackend workerBackend, ClaimReport report, ClaimRequest request, List<Claim> held) {
        try {
            workerBackend.exchange(List.of(report), request, 0, 0, held);
        } catch (InvalidInputException | NotFoundException | ConflictException refused) {
            if (report.successors().isEmpty()) {
                throw refused;
            }
            RunEnd failure = RunEnd.of(RunOutcome.FAILED, "its successors were refused: " + refused.getMessage());
            workerBackend.exchange(
                    List.of(ClaimReport.of(report.claim(), failure).withLog(report.log())), request, 0, 0, held);
        }
    }
}
