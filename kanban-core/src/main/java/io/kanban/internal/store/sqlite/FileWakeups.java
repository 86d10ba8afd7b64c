package io.kanban.internal.store.sqlite;

import io.kanban.internal.spi.Wakeups;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Wake-ups between processes: after a commit, the writer overwrites a stamp in a small file, without a sync, and
 * listeners watch that file. The database's own files will not do, because they change before the commit is visible.
 */
final class FileWakeups implements Wakeups {
    private static final long POLL_MILLIS = 50;
    private static final int STAMP_BYTES = 16;
    private static final Duration LONGEST_WAIT = Duration.ofDays(365);

    private final Path signal;
    private final boolean watchable;
    private final long ownId = ThreadLocalRandom.current().nextLong();
    private final Object changed = new Object();
    private volatile long generation;
    private volatile boolean closed;
    private volatile @Nullable Thread listener;
    private @Nullable RandomAccessFile out;
    private long signals;

    /** @param watchable false where Java's watch service is itself a slow poll */
    FileWakeups(Path signal, boolean watchable) {
        this.signal = signal;
        this.watchable = watchable;
    }

    @Override
    public long generation() {
        if (listener == null) {
            listen();
        }
        return generation;
    }

    @Override
    public void await(long seen, Duration timeout) throws InterruptedException {
        long end = System.nanoTime() + (timeout.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : timeout).toNanos();
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        synchronized (changed) {
            while (generation == seen && !closed && System.nanoTime() - end < 0) {
                TimeUnit.NANOSECONDS.timedWait(changed, end - System.nanoTime());
            }
        }
    }

    /** The stamp comes first: a listener that finds its own may then pass over one that it overwrote. */
    void signal() {
        stamp();
        advance();
    }

    synchronized void close() {
        closed = true;
        closeOut();
        Thread thread = listener;
        if (thread != null) {
            thread.interrupt();
        }
        synchronized (changed) {
            changed.notifyAll();
        }
    }

    private synchronized void stamp() {
        try {
            if (out == null) {
                ensureDirectory();
                out = new RandomAccessFile(signal.toFile(), "rw");
            }
            out.seek(0);
            out.write(ByteBuffer.allocate(STAMP_BYTES)
                    .putLong(ownId)
                    .putLong(++signals)
                    .array());
        } catch (IOException lostHint) {
            closeOut();
        }
        if (closed) {
            closeOut();
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Every update holds the monitor.
    private void advance() {
        synchronized (changed) {
            generation++;
            changed.notifyAll();
        }
    }

    private synchronized void listen() {
        if (listener != null || closed) {
            return;
        }
        // Both happen before the caller looks at the board, so that no later commit is missed.
        WatchService watch = watchable ? watch() : null;
        ByteBuffer first = readStamp();
        Thread thread = new Thread(() -> relay(watch, first), "kanban-wakeups");
        thread.setDaemon(true);
        thread.start();
        listener = thread;
    }

    private void relay(@Nullable WatchService watch, ByteBuffer first) {
        ByteBuffer last = first;
        boolean watching = watch != null;
        try (watch) {
            while (!closed) {
                if (watch != null && watching) {
                    WatchKey key = watch.take();
                    key.pollEvents();
                    watching = key.reset();
                } else {
                    Thread.sleep(POLL_MILLIS);
                }
                ByteBuffer stamp = readStamp();
                if (!stamp.equals(last) && stamp.getLong(0) != ownId) {
                    advance();
                }
                last = stamp;
            }
        } catch (InterruptedException | ClosedWatchServiceException | IOException stopped) {
            // The board was closed.
        }
    }

    /** Null if the directory cannot be watched, as when the user's inotify instances are used up. */
    private @Nullable WatchService watch() {
        WatchService watch = null;
        try {
            Path directory = ensureDirectory();
            watch = directory.getFileSystem().newWatchService();
            directory.register(watch, StandardWatchEventKinds.ENTRY_MODIFY);
            return watch;
        } catch (IOException unavailable) {
            closeQuietly(watch);
            return null;
        }
    }

    private ByteBuffer readStamp() {
        byte[] stamp = new byte[STAMP_BYTES];
        try (InputStream in = new FileInputStream(signal.toFile())) {
            in.readNBytes(stamp, 0, STAMP_BYTES);
        } catch (IOException absent) {
            // Nobody has signalled yet.
        }
        return ByteBuffer.wrap(stamp);
    }

    /** Never its parents: a board that was removed must stay so. */
    private Path ensureDirectory() {
        Path directory = Objects.requireNonNull(signal.getParent());
        directory.toFile().mkdir();
        return directory;
    }

    private void closeOut() {
        closeQuietly(out);
        out = null;
    }

    private static void closeQuietly(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException harmless) {
            // It carried only hints.
        }
    }
}
