package io.kanban.internal.maintenance.search;

import io.kanban.KanbanException;
import io.kanban.SearchHit;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import io.kanban.TryLaterException;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.KeySlices;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.Store;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Searches a board's text with an index in a separate file. A search updates the index first, and writes to the board
 * never touch it, so a damaged or missing index cannot make a write fail.
 */
public final class SearchIndex {
    private static final String FILE = "search.db";
    private static final int PAGE = 256;

    private final Store store;
    private final Tasks tasks;
    private final Duration patience;

    public SearchIndex(Store store, Tasks tasks, Duration patience) {
        this.store = store;
        this.tasks = tasks;
        this.patience = patience;
    }

    /** Removes the index of a state directory. */
    public static void discard(Path stateDirectory) throws IOException {
        Files.deleteIfExists(stateDirectory.resolve(FILE + "-journal"));
        Files.deleteIfExists(stateDirectory.resolve(FILE));
    }

    public List<SearchHit> search(String words, TaskQuery filter) {
        List<SearchTerms.Term> terms = SearchTerms.terms(words);
        if (terms.isEmpty()) {
            return List.of();
        }
        Function<SideDatabase, List<SearchHit>> query = index -> {
            new IndexUpdater(store, index).catchUp();
            return index.call(handle -> hits(handle.attach(IndexDao.class), terms, filter));
        };
        try {
            return withSoundIndex(query);
        } catch (KanbanException failed) {
            if (!(failed.getCause() instanceof SideDatabase.Failure || failed.getCause() instanceof IOException)) {
                throw failed;
            }
        }
        // The file cannot be had: the disk is full or read-only, or a stopped process holds it.
        try (SideDatabase index = SideDatabase.temporary()) {
            return query.apply(index);
        } catch (SideDatabase.Failure failed) {
            throw failed.explain("build a search index");
        }
    }

    public long rebuild() {
        return withSoundIndex(index -> {
            IndexUpdater updater = new IndexUpdater(store, index);
            index.write(updater::reset);
            updater.catchUp();
            return verify(index, updater);
        });
    }

    /** Drops the text of tasks that were removed from the board. It builds no index where there is none. */
    public void forgetRemoved() {
        if (Files.isRegularFile(file())) {
            withSoundIndex(index -> {
                new IndexUpdater(store, index).catchUp();
                // Pages that FTS5 has rearranged can keep stale copies of rows in their unused space.
                return index.call(handle -> handle.execute("VACUUM"));
            });
        }
    }

    private Path file() {
        return store.boardLocation().stateDirectory().resolve(FILE);
    }

    /** Runs the body on the index. If the index turns out to be damaged, it is discarded and the body runs again. */
    private <T> T withSoundIndex(Function<SideDatabase, T> body) {
        try {
            try {
                return withIndex(body);
            } catch (SideDatabase.Failure failed) {
                if (failed.isBusy()) {
                    throw failed;
                }
                discard(store.boardLocation().stateDirectory());
                return withIndex(body);
            }
        } catch (SideDatabase.Failure failed) {
            throw failed.explain("use the search index");
        } catch (IOException failed) {
            throw FileOperations.explain("use the search index", failed);
        }
    }

    private <T> T withIndex(Function<SideDatabase, T> body) throws IOException {
        try (SideDatabase index = open()) {
            index.pragma("busy_timeout = " + Math.min(patience.toMillis(), Integer.MAX_VALUE));

            return body.apply(index);
        }
    }

    private SideDatabase open() throws IOException {
        // Closing the new file would drop the lock of another thread that had opened it meanwhile.
        synchronized (SearchIndex.class) {
            if (Files.notExists(file())) {
                try {
                    FileOperations.createPrivateFile(file());
                } catch (FileAlreadyExistsException raced) {
                    // Another process has just made it.
                }
            }
            return SideDatabase.open(file());
        }
    }

    private List<SearchHit> hits(IndexDao documents, List<SearchTerms.Term> terms, TaskQuery filter) {
        List<String> expressions = SearchTerms.expressions(terms);
        List<Long> ranked = documents.bestMatchesFirst(expressions.get(0));
        for (int i = 1; i < expressions.size() && !ranked.isEmpty(); i++) {
            ranked.retainAll(documents.matches(expressions.get(i)));
        }
        filter.ids().ifPresent(ids -> ranked.retainAll(new HashSet<>(ids)));
        List<StoredHit> found = new ArrayList<>();
        for (int from = 0; from < ranked.size() && found.size() < filter.limit(); from += PAGE) {
            List<Long> page = ranked.subList(from, Math.min(ranked.size(), from + PAGE));
            Map<Long, StoredHit> matching = new HashMap<>();
            tasks.list(among(page, filter)).forEach(task -> matching.put(task.id(), new StoredHit(tasks, task)));
            page.stream()
                    .filter(matching::containsKey)
                    .limit(filter.limit() - found.size())
                    .forEach(id -> found.add(matching.get(id)));
        }
        Snippets snippets = new Snippets(terms);
        Map<Long, String> snippetOf = new HashMap<>();
        for (List<Long> ids : KeySlices.of(found.stream().map(StoredHit::id).toList())) {
            documents.read(
                    ids,
                    document -> snippets.of(document.title(), document.names(), document.text())
                            .ifPresent(text -> snippetOf.put(document.id(), text)));
        }
        return found.stream()
                .<SearchHit>map(hit -> hit.withSnippet(snippetOf.getOrDefault(hit.id(), hit.snippet())))
                .toList();
    }

    private static TaskQuery among(List<Long> ids, TaskQuery filter) {
        TaskQuery.Builder query = TaskQuery.builder()
                .ids(ids)
                .batch(filter.batch().orElse(null))
                .includeArchived(filter.includesArchived());
        filter.statuses().forEach(query::status);
        filter.lanes().forEach(query::lane);
        filter.labels().forEach(query::label);
        return query.build();
    }

    /** Checks the index against its own text, and that it has every task. Returns how many it has. */
    private long verify(SideDatabase index, IndexUpdater updater) {
        long newest = store.read(board -> board.dao(BoardDao.class).lastTaskId());
        for (long after = 0; after < newest; ) {
            long start = after;
            List<Long> ids = store.read(board -> board.dao(BoardDao.class).taskIdsAfter(start, 5_000));
            Set<Long> missing = new HashSet<>(ids);
            index.call(handle -> handle.attach(IndexDao.class).idsAfter(start, ids.size()))
                    .forEach(missing::remove);
            for (int tries = 0; !missing.isEmpty(); tries++) {
                if (tries == 3) {
                    throw new TryLaterException(
                            "index_incomplete",
                            "the new search index lacks task " + Collections.min(missing),
                            "Run `kanban reindex` again.");
                }
                updater.catchUp();
                index.call(handle -> KeySlices.query(missing, handle.attach(IndexDao.class)::indexedAmong))
                        .forEach(missing::remove);
                missing.retainAll(new HashSet<>(
                        store.read(board -> KeySlices.query(missing, board.dao(BoardDao.class)::existingTasks))));
            }
            after = ids.isEmpty() ? newest : ids.get(ids.size() - 1);
        }
        return index.write(handle -> {
            IndexDao documents = handle.attach(IndexDao.class);
            documents.checkIntegrity();
            return documents.size();
        });
    }
}
