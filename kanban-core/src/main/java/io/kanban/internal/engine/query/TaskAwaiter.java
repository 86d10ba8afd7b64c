package io.kanban.internal.engine.query;

import io.kanban.NotFoundException;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.WaitResult;
import io.kanban.internal.engine.context.ChangeWait;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.store.dao.TaskDao;
import io.kanban.internal.store.dao.TaskFilter;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Waits until each of some tasks is final, or cannot go on until a person acts. */
public final class TaskAwaiter {
    private final Engine engine;
    private final TaskQuery query;

    /** A task that was still moving at the last look. Starting there keeps a look cheap in a large batch. */
    private long witness;

    public TaskAwaiter(Engine engine, TaskQuery query) {
        if (!query.statuses().isEmpty()) {
            throw Checks.invalid(
                    "tasks cannot be awaited by status, since they would drop out of the query as they end");
        }
        this.engine = engine;
        this.query = query.toBuilder().includeArchived(true).build();
    }

    public WaitResult await(@Nullable Duration timeout) {
        ChangeWait waiter = new ChangeWait(engine, timeout);
        Optional<WaitResult> settled = engine.read(context -> {
            query.ids().ifPresent(ids -> ReadContext.inOrder(ids, context.tasks.readOutlines(ids)));
            Optional<String> batch = query.batch();
            if (batch.isPresent() && !context.transaction.dao(TaskDao.class).batchExists(batch.get())) {
                throw new NotFoundException("no_batch", "there is no batch '" + batch.get() + "'", null);
            }
            return look(context);
        });
        while (settled.isEmpty() && waiter.pause()) {
            settled = engine.read(this::look);
        }
        return settled.orElseGet(() -> engine.read(context -> look(context).orElseGet(() -> result(context, true))));
    }

    private Optional<WaitResult> look(ReadContext context) {
        TaskFilter filter = new TaskFilter(context.transaction, query, context.now);
        long moving = filter.firstMoving(witness);
        witness = moving == 0 && witness != 0 ? filter.firstMoving(0) : moving;
        return witness != 0 || filter.anyWaitingForWork() ? Optional.empty() : Optional.of(result(context, false));
    }

    private WaitResult result(ReadContext context, boolean timedOut) {
        Map<TaskStatus, Long> counts = TaskLister.count(context, query);
        boolean allDone = counts.entrySet().stream()
                .allMatch(count -> count.getKey() == TaskStatus.DONE || count.getValue() == 0);
        return new Result(allDone, timedOut, counts);
    }

    private record Result(boolean allDone, boolean timedOut, Map<TaskStatus, Long> counts) implements WaitResult {}
}
