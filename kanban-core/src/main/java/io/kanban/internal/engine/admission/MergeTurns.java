package io.kanban.internal.engine.admission;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.QueuedMerges;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.merge.MergeDao;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets one merge at a time run for each target, in the order of approval. It reads the queue once in a transaction. */
final class MergeTurns {
    private final ReadContext context;
    private final Set<Long> admitted = new HashSet<>();
    private final Map<Long, MergeDao.Turn> turns = new LinkedHashMap<>();

    MergeTurns(ReadContext context) {
        this.context = context;
    }

    /** What keeps the task's merge waiting; null if it may start, or the task has none. */
    @Nullable
    Obstacle check(TaskRow task) {
        if (!QueuedMerges.mayHave(context, task)) {
            return null;
        }
        if (!turns.containsKey(task.id)) {
            // Where writers overlap, it may have been approved since the queue was read.
            turns.clear();
            context.transaction.dao(MergeDao.class).turns().forEach(turn -> turns.put(turn.taskId(), turn));
        }
        MergeDao.Turn own = turns.get(task.id);
        if (own == null
                || !own.state().equals(MergeRow.QUEUED)
                || ahead(own).findAny().isEmpty()) {
            return null;
        }
        return new Obstacle(reasons -> {
            List<Long> ids = ahead(own).toList();
            return new Reason("merge_queue", "waits in the merge queue behind " + Reasons.tasks(ids), ids, null);
        });
    }

    void admit(TaskRow task) {
        if (turns.containsKey(task.id)) {
            admitted.add(task.id);
        }
    }

    private Stream<Long> ahead(MergeDao.Turn own) {
        Stream<MergeDao.Turn> running = turns.values().stream().filter(this::isRunning);
        Stream<MergeDao.Turn> earlier = turns.values().stream()
                .takeWhile(other -> other.taskId() != own.taskId())
                .filter(other -> !isRunning(other) && canStartWhenever(other, own));
        return Stream.concat(running, earlier)
                .filter(other -> other.taskId() != own.taskId()
                        && other.target().equals(own.target())
                        && other.repository().equals(own.repository())
                        && (other.workspaceHost() == null
                                || own.workspaceHost() == null
                                || other.workspaceHost().equals(own.workspaceHost())))
                .map(MergeDao.Turn::taskId);
    }

    private boolean isRunning(MergeDao.Turn turn) {
        return MergeRow.WORKER.equals(turn.holder()) || admitted.contains(turn.taskId());
    }

    /** An earlier merge that something else may hold back, such as a paused lane, must not stop the whole queue. */
    private static boolean canStartWhenever(MergeDao.Turn other, MergeDao.Turn own) {
        return other.status().equals(TaskStatus.READY.toString())
                && other.holder() == null
                && other.resources() == null
                && other.lane().equals(own.lane())
                && Objects.equals(other.batch(), own.batch());
    }
}
