package io.kanban.internal.engine.context;

import io.kanban.internal.process.Threads;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Makes streams that read each page in a short transaction of its own, so that a slow consumer keeps none open. */
public final class Pages {
    private static final Executor READERS = Executors.newCachedThreadPool(Threads.named("pages"));

    private Pages() {}

    /** {@code pageAfter} gets the last item so far, or null at first; an empty page is the end. */
    public static <T> Stream<T> stream(Function<@Nullable T, List<T>> pageAfter) {
        Spliterator<T> items = new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
            private Iterator<T> page = Collections.emptyIterator();
            private @Nullable T last;
            private boolean ended;

            @Override
            public boolean tryAdvance(Consumer<? super T> action) {
                if (!page.hasNext() && !ended) {
                    page = pageAfter.apply(last).iterator();
                    ended = !page.hasNext();
                }
                if (ended) {
                    return false;
                }
                T item = page.next();
                last = item;
                action.accept(item);
                return true;
            }
        };
        return StreamSupport.stream(items, false);
    }

    /**
     * Like {@link #stream}, but from the third page on, another thread reads each page while the one before it is used. So
     * at most two are held, and a short list starts no thread.
     */
    public static <T> Stream<T> readingAhead(Function<@Nullable T, List<T>> pageAfter) {
        Deque<CompletableFuture<List<T>>> ahead = new ArrayDeque<>();
        return Pages.<T>stream(last -> {
            List<T> page = ahead.isEmpty() ? pageAfter.apply(last) : join(ahead.remove());
            if (last != null && !page.isEmpty()) {
                T end = page.get(page.size() - 1);
                ahead.add(CompletableFuture.supplyAsync(() -> pageAfter.apply(end), READERS));
            }
            return page;
        });
    }

    private static <T> T join(CompletableFuture<T> page) {
        try {
            return page.join();
        } catch (CompletionException failed) {
            if (failed.getCause() instanceof Error error) {
                throw error;
            }
            throw failed.getCause() instanceof RuntimeException reason ? reason : failed;
        }
    }
}
