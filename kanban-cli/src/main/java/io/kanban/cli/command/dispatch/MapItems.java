package io.kanban.cli.command.dispatch;

import io.kanban.format.file.ItemLines;
import io.kanban.internal.process.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The items of {@code map} that have not become tasks yet. Stdin is read on a thread of its own, a little ahead, so that
 * jobs start and output is printed while a slow producer is still writing.
 */
final class MapItems implements AutoCloseable {
    private static final int MOST_AHEAD = 4_096;
    private static final long MOST_CHARS_AHEAD = 1 << 20;

    private final Deque<String> waiting = new ArrayDeque<>();
    private long chars;
    private boolean ended;
    private @Nullable RuntimeException failure;

    private MapItems() {}

    static MapItems of(List<String> given) {
        MapItems items = new MapItems();
        items.waiting.addAll(given);
        items.ended = true;
        return items;
    }

    static MapItems reading(InputStream in, boolean nul) {
        MapItems items = new MapItems();
        // A read of stdin cannot be interrupted, so the thread must not keep the JVM alive.
        Threads.start("items", () -> items.readAll(new ItemLines(in, nul)));
        return items;
    }

    /** Waits for the first item, and returns whether there is one. */
    synchronized boolean awaitFirst() throws InterruptedException {
        while (waiting.isEmpty() && !ended) {
            wait();
        }
        if (waiting.isEmpty()) {
            rethrowFailure();
        }
        return !waiting.isEmpty();
    }

    /** Up to this many of the items that have arrived. It does not wait. */
    synchronized List<String> take(int most) {
        List<String> some = new ArrayList<>();
        while (some.size() < most && !waiting.isEmpty()) {
            some.add(waiting.remove());
        }
        some.forEach(item -> chars -= item.length());
        notifyAll();
        return some;
    }

    synchronized boolean isExhausted() {
        return ended && waiting.isEmpty();
    }

    /** Throws what ended the input early, if anything did. */
    synchronized void rethrowFailure() {
        if (failure != null) {
            throw failure;
        }
    }

    /** Drops the items that are left, because one before them cannot be used. */
    synchronized void abandon(RuntimeException cause) {
        failure = cause;
        close();
    }

    @Override
    public synchronized void close() {
        waiting.clear();
        ended = true;
        notifyAll();
    }

    private void readAll(ItemLines lines) {
        RuntimeException problem = null;
        try {
            String item = lines.next();
            while (item != null && offer(item)) {
                item = lines.next();
            }
        } catch (IOException unreadable) {
            problem = new UncheckedIOException(unreadable);
        } catch (InterruptedException interrupted) {
            problem = new IllegalStateException(interrupted);
        } catch (RuntimeException bad) {
            problem = bad;
        } finally {
            end(problem);
        }
    }

    /** Returns false once no more items are wanted. */
    private synchronized boolean offer(String item) throws InterruptedException {
        while (!ended && (waiting.size() >= MOST_AHEAD || chars >= MOST_CHARS_AHEAD)) {
            wait();
        }
        if (!ended) {
            waiting.add(item);
            chars += item.length();
            notifyAll();
        }
        return !ended;
    }

    private synchronized void end(@Nullable RuntimeException problem) {
        failure = ended ? failure : problem;
        ended = true;
        notifyAll();
    }
}
