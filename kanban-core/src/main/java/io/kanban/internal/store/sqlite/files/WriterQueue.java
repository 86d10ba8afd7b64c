package io.kanban.internal.store.sqlite.files;

import io.kanban.internal.process.Threads;
import io.kanban.internal.store.Deadline;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.FileLockInterruptionException;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writers of all processes take turns. SQLite itself waits by sleeping and trying again, so one busy process
 * can starve the others. This queue is for fairness only: if it fails, SQLite's own lock still decides who writes.
 *
 * <p>It locks two bytes of a file. Whoever holds the turn byte may write, and whoever holds the turnstile byte is next.
 * A process that has just written must take the turnstile again, so it cannot take the turn back before the next in
 * line has woken.
 */
public final class WriterQueue {
    private static final long TURNSTILE = 0;
    private static final long TURN = 1;
    private static final long BYPASS_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Path path;
    private final ReentrantLock inProcess = new ReentrantLock(true);
    private volatile @Nullable FileChannel channel;
    private @Nullable FileLock turn;
    private long bypassUntil = System.nanoTime();

    public WriterQueue(Path path) {
        this.path = path;
    }

    /** Waits to be this process's one writer. Returns false if the time ran out. */
    public boolean enter(Deadline deadline) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return inProcess.tryLock(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException kept) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** After {@link #enter}, waits for this process's turn. Returns false if the time ran out first. */
    public boolean awaitTurn(long nanos) {
        if (turn != null) {
            return true;
        }
        boolean bypassing = System.nanoTime() - bypassUntil < 0;
        long end = System.nanoTime() + (bypassing ? 0 : nanos);
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    turn = takeTurn(end);
                    return turn != null || bypassing;
                } catch (ClosedChannelException | FileLockInterruptionException closed) {
                    closeFile();
                    if (System.nanoTime() - end >= 0) {
                        return false;
                    }
                } catch (IOException | OverlappingFileLockException noQueue) {
                    // No locks here, a read-only directory, or a deadlock that the kernel only imagines.
                    closeFile();
                    return true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The database was free while the queue stood still, as behind a process that was stopped while in line. */
    public void bypassForAWhile() {
        bypassUntil = System.nanoTime() + BYPASS_NANOS;
    }

    /** The database is busy, so a queue that does not move is no sign of a stopped process. */
    public void stopBypassing() {
        bypassUntil = System.nanoTime();
    }

    public void leave() {
        try {
            if (turn != null) {
                turn.release();
            }
        } catch (IOException failed) {
            closeFile();
        } finally {
            turn = null;
            inProcess.unlock();
        }
    }

    /** Drops whatever is held on the file. The next writer opens it again. */
    public void closeFile() {
        close(channel);
        channel = null;
    }

    private @Nullable FileLock takeTurn(long end) throws IOException {
        FileChannel file = channel;
        if (file == null) {
            file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            channel = file;
        }
        FileLock turnstile = lock(file, TURNSTILE, end);
        if (turnstile == null) {
            return null;
        }
        FileLock taken = lock(file, TURN, end);
        turnstile.release();
        return taken;
    }

    private static @Nullable FileLock lock(FileChannel file, long position, long end) throws IOException {
        FileLock lock = file.tryLock(position, 1, false);
        long nanos = end - System.nanoTime();
        if (lock != null || nanos <= 0) {
            return lock;
        }
        // Closing the channel is the only way to end a wait for a file lock.
        ScheduledFuture<?> alarm = Alarms.TIMER.schedule(() -> close(file), nanos, TimeUnit.NANOSECONDS);
        try {
            return file.lock(position, 1, false);
        } finally {
            alarm.cancel(false);
        }
    }

    private static void close(@Nullable FileChannel file) {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException harmless) {
            // The descriptor and its locks are gone either way.
        }
    }

    /** Loaded at the first wait, so that a writer that meets nobody starts no thread. */
    private static final class Alarms {
        static final ScheduledThreadPoolExecutor TIMER =
                new ScheduledThreadPoolExecutor(1, Threads.named("writer-queue"));

        static {
            // Cancelled alarms stay queued: while one is at the head, adding another does not wake the thread.
            TIMER.setKeepAliveTime(10, TimeUnit.SECONDS);
            TIMER.allowCoreThreadTimeOut(true);
        }
    }
}
