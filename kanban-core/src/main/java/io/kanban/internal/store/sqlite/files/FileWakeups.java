package io.kanban.internal.store.sqlite.files;

import io.kanban.internal.process.Threads;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.ChangeCounter;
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
import org.jspecify.annotations.Nullable;

/**
 * Wake-ups between processes: after a commit, the writer overwrites a stamp in a small file, without a sync, and
 * listeners watch that file. The database's own files will not do, because they change before the commit is visible.
 */
public final class FileWakeups implements Wakeups {
    private static final long POLL_MILLIS = 50;
    private static final int STAMP_BYTES = 16;

    private final Path signal;
    private final boolean watchable;
    private final long ownId = ThreadLocalRandom.current().nextLong();
    private final ChangeCounter generation = new ChangeCounter();
    private volatile boolean closed;
    private volatile @Nullable Thread listener;
    private @Nullable RandomAccessFile out;
    private long signals;

    /** @param watchable false where Java's watch service is itself a slow poll */
    public FileWakeups(Path signal, boolean watchable) {
        this.signal = signal;
        this.watchable = watchable;
    }

    @Override
    public long generation() {
        if (listener == null) {
            listen();
        }
        return generation.current();
    }

    @Override
    public void await(long seen, Duration timeout) throws InterruptedException {
        generation.await(seen, timeout);
    }

    /** The stamp comes first: a listener that finds its own may then pass over one that it overwrote. */
    public void signal() {
        stamp();
        generation.advance();
    }

    public synchronized void close() {
        closed = true;
        closeOut();
        Thread thread = listener;
        if (thread != null) {
            thread.interrupt();
        }
        generation.close();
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

    private synchronized void listen() {
        if (listener != null || closed) {
            return;
        }
        // Both happen before the caller looks at the board, so that no later commit is missed.
        WatchService watch = watchable ? watch() : null;
        ByteBuffer first = readStamp();
        listener = Threads.start("wakeups", () -> relay(watch, first));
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
                    generation.advance();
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
