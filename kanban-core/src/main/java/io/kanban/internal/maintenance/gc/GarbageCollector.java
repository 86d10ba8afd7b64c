package io.kanban.internal.maintenance.gc;

import io.kanban.BoardUnusableException;
import io.kanban.Cleanup;
import io.kanban.TaskQuery;
import io.kanban.TryLaterException;
import io.kanban.internal.files.FileTrees;
import io.kanban.internal.maintenance.gc.RemovalDao.Candidate;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.Catalog;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.KeySlices;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.DispatcherDao;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.store.hooks.UnseenEventDao;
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

/**
 * One run of {@code gc}. It removes old tasks in short transactions, children before their parents, and deletes their
 * files after each commit. The tasks of a batch are always removed in the same transaction.
 */
public final class GarbageCollector {
    /** The kind of the event that records each removal. */
    public static final String EVENT = "gc";

    private static final int LARGEST_GROUP = 256;
    private static final long LEAST_SILENCE_MILLIS = TimeUnit.MINUTES.toMillis(10);
    private static final long TRANSACTION_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Store store;
    private final BoardLocation boardLocation;
    private final boolean dryRun;
    private final LongPredicate workspaceGoes;
    private final long cutoff;
    private final UnknownTables unknownTables;
    private final TaskRemover remover;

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
        this.boardLocation = store.boardLocation();
        this.dryRun = dryRun;
        this.workspaceGoes = workspaceGoes;
        this.cutoff = store.read(Transaction::now) - olderThan.toMillis();
        this.unknownTables =
                store.read(board -> new UnknownTables(Catalog.of(board, store.boardLocation()), board.format()));
        this.remover = new TaskRemover(cutoff, actor, unknownTables);
    }

    /** With a filter, it removes only tasks that match it, and leaves what belongs to no task. */
    public void collect(@Nullable TaskQuery filter) {
        Candidates candidates = new Candidates(store, cutoff, filter);
        store.read(remover::noteBranches);
        // Each entry is one task, or the tasks of one batch.
        Deque<List<Long>> queue = new ArrayDeque<>();
        long below = store.read(board -> board.dao(BoardDao.class).lastTaskId()) + 1;
        while (below > 0 || !queue.isEmpty()) {
            if (below > 0 && queue.size() < groupSize) {
                below = nextCandidates(candidates, below, queue);
            } else {
                List<Long> ids = new ArrayList<>();
                while (ids.size() < groupSize && !queue.isEmpty()) {
                    ids.addAll(queue.remove());
                }
                for (long parent : removeGroup(ids)) {
                    if (!inBatches.contains(parent) && waiting.remove(parent)) {
                        queue.add(List.of(parent));
                    }
                }
            }
        }
        // Batches can wait for one another, so those that wait are judged once more, all together.
        if (waiting.stream().anyMatch(inBatches::contains)) {
            removeGroup(waiting.stream().sorted().toList());
        }
        if (removedAny()) {
            // These are no warnings, which mean that work is left for the next clean-up and make the command exit 1.
            unknownTables.notices().forEach(store.settings().notices());
        }
        if (filter != null) {
            return;
        }
        removeBoardEvents();
        removeStrayFiles();
        if (!dryRun) {
            store.write(board -> board.dao(DispatcherDao.class)
                    .deleteSilentSince(Math.min(cutoff, board.now() - LEAST_SILENCE_MILLIS)));
        }
    }

    /**
     * Removes these batches and looks at nothing else, so its cost does not depend on the size of the board. It needs
     * no search for users of branches, because a task that has a branch has a workspace, and so stays.
     */
    public void collectBatches(List<String> batches) {
        Candidates candidates = new Candidates(store, cutoff, null);
        store.read(remover::ignoreBranches);
        for (String batch : batches) {
            List<Candidate> members = candidates.ofBatch(batch);
            if (members.stream().allMatch(this::isFree)) {
                removeGroup(members.stream().map(Candidate::id).toList());
            }
        }
    }

    /** Runs a step that the next clean-up can make up for, and turns its failure into a warning. */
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
    private long nextCandidates(Candidates candidates, long below, Deque<List<Long>> queue) {
        List<Candidate> page = candidates.below(below);
        for (Candidate task : page) {
            String batch = task.batch();
            if (batch == null) {
                if (isFree(task)) {
                    queue.add(List.of(task.id()));
                }
            } else if (batchesSeen.add(batch)) {
                List<Long> members = candidates.ofBatch(batch).stream()
                        .filter(this::isFree)
                        .map(Candidate::id)
                        .toList();
                inBatches.addAll(members);
                queue.add(members);
            }
        }
        return page.isEmpty() ? 0 : page.get(page.size() - 1).id();
    }

    /** Whether no workspace keeps the task. If one does, the reason is noted. */
    private boolean isFree(Candidate task) {
        long id = task.id();
        if (boardLocation.spansHosts()
                && task.workspaceHost() != null
                && !boardLocation.hostId().equals(task.workspaceHost())) {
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
    private List<Long> removeGroup(List<Long> ids) {
        store.read(remover::noteNewBranches);
        long start = System.nanoTime();
        TaskRemover.Decision decision = dryRun
                ? store.read(board -> remover.decide(board, ids, previewed, ""))
                : store.write(board -> remover.remove(board, ids));
        boolean quick = System.nanoTime() - start < TRANSACTION_NANOS;
        groupSize = quick ? Math.min(LARGEST_GROUP, groupSize * 2) : Math.max(8, groupSize / 2);
        ids.forEach(kept::remove);
        kept.putAll(decision.kept());
        waiting.addAll(decision.waiting());
        tasks += decision.removed().size();
        runs += decision.runs();
        events += decision.events();
        if (dryRun) {
            previewed.addAll(decision.removed());
        }
        decision.removed().forEach(this::removeFiles);
        return decision.parents();
    }

    private void removeBoardEvents() {
        List<Long> ids = store.read(board -> {
            List<Long> old = new ArrayList<>(board.dao(RemovalDao.class).oldBoardEvents(cutoff));
            if (board.format() >= HookRow.FORMAT) {
                old.removeAll(new HashSet<>(board.dao(UnseenEventDao.class).boardEvents()));
            }
            return old;
        });
        events += ids.size();
        for (int from = 0; !dryRun && from < ids.size(); from += 1024) {
            List<Long> some = ids.subList(from, Math.min(ids.size(), from + 1024));
            store.write(board -> TaskRemover.delete(board.dao(RemovalDao.class), "events", "id", some));
        }
    }

    /** Old files whose task is gone: left by a clean-up that was killed or ran on another host, or by a restore. */
    private void removeStrayFiles() {
        Set<Long> stray = new TreeSet<>();
        Set<Long> recent = new HashSet<>();
        for (Path folder : List.of(boardLocation.logs(), boardLocation.attachments())) {
            finishing(() -> FileOperations.numbered(folder)
                    .forEach((id, path) -> (FileOperations.modified(path) <= cutoff ? stray : recent).add(id)));
        }
        stray.removeAll(recent);
        store.read(board -> {
            // Above the floor, files may belong to a task that is about to be committed.
            long floor = board.dao(BoardDao.class).taskIdFloor();
            stray.removeIf(id -> id > floor);
            KeySlices.query(stray, board.dao(BoardDao.class)::existingTasks).forEach(stray::remove);
            return stray;
        });
        stray.forEach(this::removeFiles);
    }

    private void removeFiles(long id) {
        for (Path folder : List.of(boardLocation.logs(), boardLocation.attachments())) {
            Path path = folder.resolve(Long.toString(id));
            try {
                fileBytes += dryRun ? FileTrees.size(path) : FileTrees.delete(path);
            } catch (IOException failed) {
                warnings.add(FileOperations.explain("remove " + path, failed).getMessage());
            }
        }
    }

    private boolean hasWorkspace(long id) {
        return !Files.notExists(boardLocation.workspaces().resolve(Long.toString(id)), LinkOption.NOFOLLOW_LINKS);
    }
}
