package io.kanban.internal.store.sqlite;

import io.kanban.BoardDamagedException;
import io.kanban.OutcomeUnknownException;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets the threads that write at the same time share one transaction, and so one sync. The first becomes the leader and
 * runs the bodies of those that wait behind it, in their order. Nobody learns an outcome before the commit is synced.
 */
final class GroupCommit {
    /** These bound how long one transaction keeps other processes waiting for the sake of sharing. */
    private static final int MOST_BODIES = 128;

    private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final BoardFiles files;
    private final TransactionWriter writer;
    private final Deque<PendingWrite<?>> waiting = new ArrayDeque<>();
    private boolean led;
    private volatile @Nullable Thread leader;

    GroupCommit(BoardFiles files, TransactionWriter writer) {
        this.files = files;
        this.writer = writer;
    }

    <T> T write(Function<Transaction, T> body, Deadline deadline) {
        if (Thread.currentThread().equals(leader)) {
            throw new IllegalStateException("a write transaction cannot start another");
        }
        PendingWrite<T> write = new PendingWrite<>(body, deadline);
        if (leadOrQueue(write) || awaitLeadership(write)) {
            leader = Thread.currentThread();
            try {
                lead(write);
            } finally {
                leader = null;
                handOver();
            }
        }
        return write.outcome();
    }

    synchronized int waitingWrites() {
        return waiting.size();
    }

    private void lead(PendingWrite<?> first) {
        Group group = new Group(first, true);
        try {
            if (!attempt(group)) {
                // Whose fault it was cannot be told, and a refusal may have rested on what was rolled back.
                for (PendingWrite<?> write : group.members) {
                    attempt(new Group(write, false));
                }
            }
        } finally {
            for (PendingWrite<?> write : group.members) {
                write.finish();
            }
        }
    }

    /** Returns false if several writes were rolled back together, so that each must be tried again alone. */
    private boolean attempt(Group group) {
        try {
            writer.transact(group.members.get(0).deadline(), group);
        } catch (RuntimeException | Error failure) {
            boolean mayHaveCommitted = failure instanceof OutcomeUnknownException
                    || failure instanceof BoardDamagedException
                    || (failure instanceof Error && group.ranToTheEnd);
            if (group.members.size() > 1 && !mayHaveCommitted) {
                return false;
            }
            for (PendingWrite<?> write : group.members) {
                write.fail(failure);
            }
        }
        return true;
    }

    /** Returns false once a leader has done the write. An interrupt is kept for the caller. */
    private boolean awaitLeadership(PendingWrite<?> write) {
        boolean interrupted = false;
        try {
            while (!write.isDone() && !write.leads()) {
                long nanos = write.deadline().nanosLeft();
                if (nanos > 0) {
                    LockSupport.parkNanos(this, nanos);
                } else if (withdraw(write)) {
                    throw SqliteErrors.busy(files, write.deadline().patience(), null);
                } else {
                    LockSupport.park(this);
                }
                interrupted |= Thread.interrupted();
            }
            return write.leads();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private synchronized boolean leadOrQueue(PendingWrite<?> write) {
        if (led) {
            waiting.add(write);
            return false;
        }
        led = true;
        return true;
    }

    private synchronized boolean withdraw(PendingWrite<?> write) {
        return waiting.remove(write);
    }

    private synchronized @Nullable PendingWrite<?> next() {
        return waiting.poll();
    }

    /** The write, and up to so many waiting ones that can share its statements, which leave the queue. */
    private synchronized List<PendingWrite<?>> withItsLike(PendingWrite<?> write, int most) {
        List<PendingWrite<?>> alike = new ArrayList<>();
        alike.add(write);
        for (Iterator<PendingWrite<?>> each = waiting.iterator(); each.hasNext() && alike.size() <= most; ) {
            PendingWrite<?> other = each.next();
            if (write.mergesWith(other)) {
                each.remove();
                alike.add(other);
            }
        }
        return alike;
    }

    private synchronized void handOver() {
        PendingWrite<?> next = waiting.poll();
        led = next != null;
        if (next != null) {
            next.lead();
        }
    }

    /** The writes of one transaction. It takes in waiting ones only once it has the write lock. */
    private final class Group implements Consumer<Transaction> {
        private final List<PendingWrite<?>> members = new ArrayList<>();
        private final boolean admitsOthers;
        private boolean ranToTheEnd;

        Group(PendingWrite<?> first, boolean admitsOthers) {
            this.members.add(first);
            this.admitsOthers = admitsOthers;
        }

        @Override
        public void accept(Transaction transaction) {
            long end = System.nanoTime() + LONGEST_NANOS;
            runWithItsLike(members.get(0), transaction);
            while (admitsOthers && members.size() < MOST_BODIES && System.nanoTime() - end < 0) {
                PendingWrite<?> write = next();
                if (write == null) {
                    break;
                }
                members.add(write);
                runWithItsLike(write, transaction);
            }
            ranToTheEnd = true;
        }

        private void runWithItsLike(PendingWrite<?> write, Transaction transaction) {
            List<PendingWrite<?>> alike = withItsLike(write, admitsOthers ? MOST_BODIES - members.size() : 0);
            members.addAll(alike.subList(1, alike.size()));
            PendingWrite.runTogether(alike, transaction);
        }
    }
}
