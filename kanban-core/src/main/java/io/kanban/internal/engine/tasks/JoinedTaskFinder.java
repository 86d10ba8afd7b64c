package io.kanban.internal.engine.tasks;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.dao.ArrivalDao;
import io.kanban.internal.store.fast.KeyTable;
import io.kanban.internal.store.fast.TaskFinder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds tasks for a caller's transaction. That cannot take arrivals in first, as the board's own do, so it must also look
 * among the {@linkplain io.kanban.internal.model.ArrivingTask arriving tasks}.
 */
public final class JoinedTaskFinder implements TaskFinder {
    private final ReadContext context;

    public JoinedTaskFinder(ReadContext context) {
        this.context = context;
    }

    @Override
    public Map<String, Long> idsOfKeys(Collection<String> keys) {
        Map<String, Long> ids = new KeyTable(context.transaction).owners(keys);
        // A snapshot from before the board's upgrade sees the tasks, but not the keys that the upgrade reserved.
        ids.putAll(context.tasks.idsOfKeys(
                keys.stream().filter(key -> !ids.containsKey(key)).toList()));
        return ids;
    }

    @Override
    public List<TaskRow> readOutlines(Collection<Long> ids) {
        return find(ids, context.tasks::readOutlines);
    }

    List<TaskRow> read(Collection<Long> ids) {
        return find(ids, context.tasks::read);
    }

    /**
     * The board may take a task in between the first two reads, hence the third. Reading the arriving tasks first would
     * save it, but then all serializable callers would read that small table, and so conflict with each other.
     */
    private List<TaskRow> find(Collection<Long> ids, Function<Collection<Long>, List<TaskRow>> stored) {
        Set<Long> missing = new HashSet<>(ids);
        List<TaskRow> found = new ArrayList<>();
        for (Function<Collection<Long>, List<TaskRow>> reader : List.of(stored, this::arriving, stored)) {
            if (!missing.isEmpty()) {
                found.addAll(reader.apply(missing));
                found.forEach(task -> missing.remove(task.id));
            }
        }
        return found;
    }

    private List<TaskRow> arriving(Collection<Long> ids) {
        return context
                .transaction
                .dao(ArrivalDao.class)
                .tasks(ids.stream().mapToLong(Long::longValue).toArray())
                .stream()
                .map(task -> ArrivingTasks.rowOf(task, context.now))
                .toList();
    }
}
