package io.kanban.internal.maintenance.gc;

import io.kanban.TaskQuery;
import io.kanban.internal.maintenance.gc.RemovalDao.Candidate;
import io.kanban.internal.maintenance.support.KeySlices;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.TaskFilter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the tasks that a clean-up considers: those that are old enough and match its filter, if it has one. */
final class Candidates {
    private final Store store;
    private final long cutoff;
    private final @Nullable TaskQuery filter;
    private final @Nullable Set<Long> named;

    Candidates(Store store, long cutoff, @Nullable TaskQuery filter) {
        this.store = store;
        this.cutoff = cutoff;
        this.filter = filter == null
                ? null
                : filter.toBuilder().includeArchived(true).newestFirst(true).build();
        this.named = filter == null ? null : filter.ids().map(Set::copyOf).orElse(null);
    }

    /** The next ones below an id, highest first; none at the end. */
    List<Candidate> below(long id) {
        TaskQuery query = filter;
        if (query == null) {
            return store.read(board -> board.dao(RemovalDao.class).candidatesBelow(cutoff, id));
        }
        for (long cursor = id; ; ) {
            long from = cursor;
            List<Long> matches = store.read(board -> matching(board, query).page(from, Long.MAX_VALUE));
            List<Candidate> old = store.read(board -> KeySlices.query(
                    matches, slice -> board.dao(RemovalDao.class).candidatesAmong(cutoff, slice)));
            if (matches.isEmpty() || !old.isEmpty()) {
                return old;
            }
            cursor = matches.get(matches.size() - 1);
        }
    }

    List<Candidate> ofBatch(String batch) {
        TaskQuery query = filter;
        return store.read(board -> {
            List<Candidate> old = board.dao(RemovalDao.class).candidatesOfBatch(cutoff, batch);
            if (query == null) {
                return old;
            }
            Set<Long> matches = new HashSet<>(
                    KeySlices.query(old.stream().map(Candidate::id).toList(), matching(board, query)::among));
            return old.stream()
                    .filter(task -> matches.contains(task.id()) && (named == null || named.contains(task.id())))
                    .toList();
        });
    }

    private static TaskFilter matching(Transaction board, TaskQuery query) {
        return new TaskFilter(board, query, board.now());
    }
}
