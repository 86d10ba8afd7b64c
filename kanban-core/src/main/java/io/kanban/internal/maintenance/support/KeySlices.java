package io.kanban.internal.maintenance.support;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Runs a statement for a list of keys a slice at a time, because a database limits the parameters of one statement. */
public final class KeySlices {
    private static final int LONGEST = 256;

    private KeySlices() {}

    /** The keys in their order. No slice is empty. */
    public static <K> List<List<K>> of(Collection<K> keys) {
        List<K> all = List.copyOf(keys);
        List<List<K>> slices = new ArrayList<>();
        for (int from = 0; from < all.size(); from += LONGEST) {
            slices.add(all.subList(from, Math.min(all.size(), from + LONGEST)));
        }
        return slices;
    }

    /** The results of a query for each slice, one after another. */
    public static <K, T> List<T> query(Collection<K> keys, Function<List<K>, ? extends Collection<T>> query) {
        List<T> results = new ArrayList<>();
        of(keys).forEach(slice -> results.addAll(query.apply(slice)));
        return results;
    }
}
