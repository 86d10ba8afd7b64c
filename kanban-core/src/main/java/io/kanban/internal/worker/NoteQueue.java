package io.kanban.internal.worker;

import io.kanban.ClaimLostException;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.internal.text.Checks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Holds handlers' notes until the claim loop writes them, so that a handler need not wait while the board is out of
 * reach.
 */
final class NoteQueue {
    private static final int MOST_NOTES = 1_000;
    private static final int MOST_CHARS = 4 * Checks.MAX_LINE_CHARS;
    private static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Runnable wakeWriter;
    private final Deque<Entry> entries = new ArrayDeque<>();

    /** Whether a note has waited in vain, so that the next need not wait. */
    private volatile boolean behind;

    private static final class Entry {
        final WorkerBackend.Note note;
        final CountDownLatch written = new CountDownLatch(1);
        volatile boolean refused;

        Entry(WorkerBackend.Note note) {
            this.note = note;
        }
    }

    NoteQueue(Runnable wakeWriter) {
        this.wakeWriter = wakeWriter;
    }

    /** Returns once the note is on the board, or has been kept for later. */
    void add(Job job, String text) {
        Entry entry = new Entry(new WorkerBackend.Note(job.claim(), Checks.storable(text, MOST_CHARS)));
        synchronized (this) {
            if (entries.size() == MOST_NOTES) {
                entries.remove();
            }
            entries.add(entry);
        }
        wakeWriter.run();
        if (!behind && !awaitWritten(entry)) {
            synchronized (this) {
                behind = !entries.isEmpty();
            }
        }
        if (entry.refused) {
            throw new ClaimLostException(
                    "the claim on task " + job.claim().task().id() + " no longer holds");
        }
    }

    /** Writes what has gathered, in one transaction. If that fails, the notes stay. */
    void write(WorkerBackend workerBackend) {
        List<Entry> batch;
        synchronized (this) {
            batch = List.copyOf(entries);
        }
        if (batch.isEmpty()) {
            return;
        }
        Set<Long> open =
                workerBackend.note(batch.stream().map(entry -> entry.note).toList());
        synchronized (this) {
            entries.removeAll(Set.copyOf(batch));
            behind = false;
        }
        for (Entry entry : batch) {
            entry.refused = !open.contains(entry.note.claim().run().id());
            entry.written.countDown();
        }
    }

    /** A cancelled handler has its interrupt set, and must still learn that its claim is lost. */
    private static boolean awaitWritten(Entry entry) {
        return Interrupts.deferredDuring(WAIT_NANOS, left -> entry.written.await(left, TimeUnit.NANOSECONDS));
    }
}
