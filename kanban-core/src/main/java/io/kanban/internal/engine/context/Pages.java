package io.kanban.internal.engine.context;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Makes streams that read each page in a short transaction of its own, so that a slow consumer keeps none open. */
public final class Pages {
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
}
