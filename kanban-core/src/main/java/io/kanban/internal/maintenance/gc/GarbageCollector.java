package io.kanban.internal.maintenance.gc;

import io.kanban.BoardUnusableException;
import io.kanban.Cleanup;
import io.kanban.TryLaterException;
import io.kanban.internal.files.FileTrees;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.DispatcherDao;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One clean-up: old tasks go in short transactions, children before parents, and their files after each commit. A batch is never split between transactions. */
public final class GarbageCollector {
    /** The kind of the event that records each removal. */
    public static final String EVENT = "gc";

    private static final int LARGEST_GROUP = 256;
    private static final long LEAST_SILENCE_MILLIS = TimeUnit.MINUTES.toMillis(10);
    private static final long TRANSACTION_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Store store;
    private final BoardLocation site;
    private final boolean dryRun;
    private final LongPredicate workspaceGoes;
    private final long cutoff;
    private final TaskRemover removal;

    private final Map<Long, String> kept = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();
    private final Set<Long> waiting = new HashSet<>();
    private final Set<Long> previewed = new HashSet<>();
    private final Set<String> batchesSeen = new HashSet<>();
    private final Set<Long> inBatches = new HashSet<>();
    private int groupSize = 16;
    private long tasks;
    private long runs;
    private long events;
    private long fileBytes;

    private record Candidate(long id, String host, @Nullable String batch) {}

    private record Result(
            long tasks,
            long runs,
            long events,
            long fileBytes,
            long databaseBytes,
            boolean scrubbed,
            Map<Long, String> kept,
            List<String> warnings)
            implements Cleanup {}

    public GarbageCollector(
            Store store, String actor, Duration olderThan, boolean dryRun, LongPredicate workspaceGoes) {
        this.store = store;
        this.site = store.site();
        this.dryRun = dryRun;
        this.workspaceGoes = workspaceGoes;
        this.cutoff = store.read(Transaction::now) - olderThan.toMillis();
        this.removal = new TaskRemover(cutoff, actor);
    }

    public void collect() {
        store.read(removal::noteBranches);
        // Each entry is one task, or the tasks of one batch.
        Deque<List<Long>> queue = new ArrayDeque<>();
        long below = store.read(board -> board.sql().number("SELECT MAX(id) FROM tasks")) + 1;
        while (below > 0 || !queue.isEmpty()) {
            if (below > 0 && queue.size() < groupSize) {
                below = nextCandidates(below, queue);
            } else {
                List<Long> ids = new ArrayList<>();
                while (ids.size() < groupSize && !queue.isEmpty()) {
                    ids.addAll(queue.remove());
                }
                for (long parent : settle(ids)) {
                    if (!inBatches.contains(parent) && waiting.remove(parent)) {
                        queue.add(List.of(parent));
                    }
                }
            }
        }
        // Batches can wait for one another, so those that wait are judged once more, all together.
        if (waiting.stream().anyMatch(inBatches::contains)) {
            settle(waiting.stream().sorted().toList());
        }
        removeBoardEvents();
        removeStrayFiles();
        if (!dryRun) {
            store.write(board -> board.dao(DispatcherDao.class)
                    .deleteSilentSince(Math.min(cutoff, board.now() - LEAST_SILENCE_MILLIS)));
        }
    }

    /** Runs a last step whose failure loses nothing, and is mended by the next clean-up. */
    public void finishing(Runnable step) {
        try {
            step.run();
        } catch (TryLaterException | BoardUnusableException unfinished) {
            warnings.add(unfinished.getMessage());
        }
    }

    public boolean removedAny() {
        return tasks > 0;
    }

    public Cleanup result(long databaseBytes, boolean scrubbed) {
        return new Result(
                tasks,
                runs,
                events,
                fileBytes,
                databaseBytes,
                scrubbed,
                Collections.unmodifiableMap(kept),
                List.copyOf(warnings));
    }

    /** Queues the next old tasks that have no workspace, and returns where to go on; 0 at the end. */
    private long nextCandidates(long below, Deque<List<Long>> queue) {
        List<Candidate> page = candidates("t.id < ? ORDER BY t.id DESC LIMIT 1024", below);
        for (Candidate task : page) {
            String batch = task.batch();
            if (batch == null) {
                if (isFree(task)) {
                    queue.add(List.of(task.id()));
                }
            } else if (batchesSeen.add(batch)) {
                List<Long> members = candidates("t.batch = ?", batch).stream()
                        .filter(this::isFree)
                        .map(Candidate::id)
                        .toList();
                inBatches.addAll(members);
                queue.add(members);
            }
        }
        return page.isEmpty() ? 0 : page.get(page.size() - 1).id();
    }

    private List<Candidate> candidates(String condition, Object value) {
        return store.read(board -> board.sql()
                .list(
                        "SELECT t.id, COALESCE(t.workspace_host, ?), t.batch FROM tasks t WHERE " + removal.isOld()
                                + " AND " + condition,
                        row -> new Candidate(row.getLong(1), row.getString(2), row.getString(3)),
                        site.hostId(),
                        value));
    }

    /** Whether no workspace keeps the task. If one does, the reason is noted. */
    private boolean isFree(Candidate task) {
        long id = task.id();
        if (site.spansHosts() && !task.host().equals(site.hostId())) {
            kept.put(
                    id,
                    "its workspace is on another host; run gc there, or if that host is gone, `kanban edit " + id
                            + " --unset workspace`");
        } else if (hasWorkspace(id) && !workspaceGoes.test(id)) {
            kept.put(id, "it has a workspace");
        }
        return !kept.containsKey(id);
    }

    /** Removes those that may go, and returns their parents. */
    private List<Long> settle(List<Long> ids) {
        store.read(removal::noteNewBranches);
        long start = System.nanoTime();
        TaskRemover.Verdict verdict = dryRun
                ? store.read(board -> removal.judge(board.sql(), ids, previewed, ""))
                : store.write(board -> removal.remove(board, ids));
        boolean quick = System.nanoTime() - start < TRANSACTION_NANOS;
        groupSize = quick ? Math.min(LARGEST_GROUP, groupSize * 2) : Math.max(8, groupSize / 2);
        ids.forEach(kept::remove);
        kept.putAll(verdict.kept());
        waiting.addAll(verdict.waiting());
        tasks += verdict.removed().size();
        runs += verdict.runs();
        events += verdict.events();
        if (dryRun) {
            previewed.addAll(verdict.removed());
        }
        verdict.removed().forEach(this::removeFiles);
        return verdict.parents();
    }

    private void removeBoardEvents() {
        List<Long> ids = store.read(board -> removal.oldBoardEvents(board.sql()));
        events += ids.size();
        for (int from = 0; !dryRun && from < ids.size(); from += 1024) {
            List<Long> some = ids.subList(from, Math.min(ids.size(), from + 1024));
            store.write(board -> board.sql().updateIn("DELETE FROM events WHERE id IN (?*)", some));
        }
    }

    /** Old files whose task is gone: left by a clean-up that was killed or ran on another host, or by a restore. */
    private void removeStrayFiles() {
        Set<Long> stray = new TreeSet<>();
        Set<Long> recent = new HashSet<>();
        for (Path folder : List.of(site.logs(), site.attachments())) {
            finishing(() -> FileOperations.numbered(folder)
                    .forEach((id, path) -> (FileOperations.modified(path) <= cutoff ? stray : recent).add(id)));
        }
        stray.removeAll(recent);
        store.read(board -> {
            // Above the floor, files may belong to a task that is about to be committed.
            long floor = board.sql().number("SELECT task_id_floor FROM board");
            stray.removeIf(id -> id > floor);
            board.sql()
                    .listIn("SELECT id FROM tasks WHERE id IN (?*)", row -> row.getLong(1), stray)
                    .forEach(stray::remove);
            return stray;
        });
        stray.forEach(this::removeFiles);
    }

    private void removeFiles(long id) {
        for (Path folder : List.of(site.logs(), site.attachments())) {
            Path path = folder.resolve(Long.toString(id));
            try {
                fileBytes += dryRun ? FileTrees.size(path) : FileTrees.delete(path);
            } catch (IOException failed) {
                warnings.add(FileOperations.explain("remove " + path, failed).getMessage());
            }
        }
    }

    private boolean hasWorkspace(long id) {
        return !Files.notExists(site.workspaces().resolve(Long.toString(id)), LinkOption.NOFOLLOW_LINKS);
    }
}
