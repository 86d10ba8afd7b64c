package io.kanban.internal.maintenance.search;

import io.kanban.KanbanException;
import io.kanban.SearchHit;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import io.kanban.TryLaterException;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.Sql;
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

/** Searches a board. Only readers of the board feed the index, so nothing that happens to it can affect a write. */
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
            return index.call(sql -> hits(sql, terms, filter));
        };
        try {
            return healing(query);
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
        return healing(index -> {
            IndexUpdater feed = new IndexUpdater(store, index);
            index.write(feed::reset);
            feed.catchUp();
            return verify(index, feed);
        });
    }

    /** Drops the text of tasks that were removed from the board. It builds no index where there is none. */
    public void forgetRemoved() {
        if (Files.isRegularFile(file())) {
            healing(index -> {
                new IndexUpdater(store, index).catchUp();
                // Pages that FTS5 has rearranged can keep stale copies of rows in their unused space.
                return index.call(sql -> sql.update("VACUUM"));
            });
        }
    }

    private Path file() {
        return store.site().stateDirectory().resolve(FILE);
    }

    private <T> T healing(Function<SideDatabase, T> body) {
        try {
            try {
                return using(body);
            } catch (SideDatabase.Failure failed) {
                if (failed.isBusy()) {
                    throw failed;
                }
                discard(store.site().stateDirectory());
                return using(body);
            }
        } catch (SideDatabase.Failure failed) {
            throw failed.explain("use the search index");
        } catch (IOException failed) {
            throw FileOperations.explain("use the search index", failed);
        }
    }

    private <T> T using(Function<SideDatabase, T> body) throws IOException {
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

    private List<SearchHit> hits(Sql sql, List<SearchTerms.Term> terms, TaskQuery filter) {
        List<String> expressions = SearchTerms.expressions(terms);
        String match = " FROM documents WHERE documents MATCH ?";
        List<Long> ranked = sql.list(
                "SELECT rowid" + match + " ORDER BY bm25(documents, 10, 4, 1), rowid DESC",
                row -> row.getLong(1),
                expressions.get(0));
        for (int i = 1; i < expressions.size() && !ranked.isEmpty(); i++) {
            ranked.retainAll(
                    new HashSet<>(sql.list("SELECT rowid" + match, row -> row.getLong(1), expressions.get(i))));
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
        Map<Long, String> cut = new HashMap<>();
        sql.listIn(
                        "SELECT rowid, title, names, text FROM documents WHERE rowid IN (?*)",
                        row -> Map.entry(
                                row.getLong(1), snippets.of(row.getString(2), row.getString(3), row.getString(4))),
                        found.stream().map(StoredHit::id).toList())
                .forEach(one -> one.getValue().ifPresent(text -> cut.put(one.getKey(), text)));
        return found.stream()
                .<SearchHit>map(hit -> hit.withSnippet(cut.getOrDefault(hit.id(), hit.snippet())))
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
    private long verify(SideDatabase index, IndexUpdater feed) {
        long newest = store.read(board -> board.sql().number("SELECT MAX(id) FROM tasks"));
        for (long after = 0; after < newest; ) {
            long start = after;
            List<Long> ids = store.read(board -> board.sql()
                    .list("SELECT id FROM tasks WHERE id > ? ORDER BY id LIMIT 5000", row -> row.getLong(1), start));
            Set<Long> missing = new HashSet<>(ids);
            for (int tries = 0; !missing.isEmpty(); tries++) {
                if (tries == 3) {
                    throw new TryLaterException(
                            "index_incomplete",
                            "the new search index lacks task " + Collections.min(missing),
                            "Run `kanban reindex` again.");
                }
                feed.catchUp();
                index.call(sql -> sql.listIn(
                                "SELECT id FROM documents_docsize WHERE id IN (?*)", row -> row.getLong(1), missing))
                        .forEach(missing::remove);
                missing.retainAll(new HashSet<>(store.read(board ->
                        board.sql().listIn("SELECT id FROM tasks WHERE id IN (?*)", row -> row.getLong(1), missing))));
            }
            after = ids.isEmpty() ? newest : ids.get(ids.size() - 1);
        }
        return index.write(sql -> {
            sql.update("INSERT INTO documents (documents) VALUES ('integrity-check')");
            return sql.number("SELECT COUNT(*) FROM documents_docsize");
        });
    }
}
