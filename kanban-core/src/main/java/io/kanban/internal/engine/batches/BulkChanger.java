package io.kanban.internal.engine.batches;

import io.kanban.BulkChange;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.NotFoundException;
import io.kanban.OutcomeUnknownException;
import io.kanban.TaskQuery;
import io.kanban.TryLaterException;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.IdSet;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.spi.Batches;
import io.kanban.internal.store.dao.TaskDao;
import io.kanban.internal.store.dao.TaskFilter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * Makes one change to all of a query's matches. It first notes which tasks match, and then changes them a group at a
 * time, each in a short transaction that checks them again. So other writers get their turns, and a task that starts
 * to match because of the change itself, such as a retried one that fails again, is not changed twice.
 */
final class BulkChanger {
    private static final long TRANSACTION_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int SMALLEST_GROUP = 32;

    private final Engine engine;
    private final TaskQuery query;
    private final Predicate<TaskRow> meantFor;
    private final IdSet changed = new IdSet();
    private long refused;
    private int groupSize = 2 * SMALLEST_GROUP;

    /** What to do to a group of tasks. It calls {@link BulkChanger#write} once. */
    interface GroupChange extends Consumer<List<Long>> {}

    /** The part of a change that runs in the transaction. It gets the outlines of the locked tasks that still match. */
    interface GroupWrite<T> {
        T run(WriteContext write, List<TaskRow> tasks);
    }

    /** @param meantFor judges a task's outline */
    BulkChanger(Engine engine, TaskQuery query, Predicate<TaskRow> meantFor) {
        this.engine = engine;
        this.query = query;
        this.meantFor = meantFor;
    }

    /** Changes the tasks that match now and have not been changed yet. Returns whether there were any. */
    boolean changeMatches(boolean childrenFirst, GroupChange change) {
        try {
            // A task can also wait for its parent's subtasks, which no dependency shows.
            IdSet waiting = new IdSet();
            IdSet others = new IdSet();
            forEachMatch(task -> (childrenFirst && task.openParents > 0 ? waiting : others).add(task.id));
            changeInOrder(new DependencyOrder(engine, waiting, childrenFirst), change);
            changeInOrder(new DependencyOrder(engine, others, childrenFirst), change);
            return waiting.size() + others.size() > 0;
        } catch (TryLaterException | InvalidInputException | NotFoundException | ConflictException failure) {
            throw changed.size() == 0 ? failure : afterSomeChanged(failure);
        }
    }

    <T> T write(List<Long> ids, GroupWrite<T> body) {
        long start = System.nanoTime();
        T result = engine.write(write -> {
            List<TaskRow> locked = write.tasks.lockOutlines(ids);
            Set<Long> matching = new HashSet<>(new TaskFilter(write.transaction, query, write.now).among(ids));
            return body.run(
                    write,
                    locked.stream()
                            .filter(task -> matching.contains(task.id) && isDue(task))
                            .toList());
        });
        boolean quick = System.nanoTime() - start < TRANSACTION_NANOS;
        groupSize = quick ? Math.min(TaskGroups.MOST, groupSize * 2) : Math.max(SMALLEST_GROUP, groupSize / 2);
        return result;
    }

    /** Call it after the commit, since the body of a write may run again. */
    void noteChanged(LongStream ids) {
        ids.forEach(changed::add);
    }

    void noteRefused(long tasks) {
        refused += tasks;
    }

    BulkChange result() {
        return new Tally(changed, refused);
    }

    private void changeInOrder(DependencyOrder order, GroupChange change) {
        for (List<Long> next = order.take(groupSize); !next.isEmpty(); next = order.take(groupSize)) {
            List<Long> ids = next;
            engine.read(context -> TaskGroups.of(context, ids)).forEach(group -> attempt(group, change));
        }
    }

    private void forEachMatch(Consumer<TaskRow> action) {
        query.batch().ifPresent(batch -> {
            if (!engine.read(context -> context.transaction.dao(TaskDao.class).batchExists(batch))) {
                throw Batches.missing(batch);
            }
        });
        long cursor = query.startAfter();
        for (long left = query.limit(); left > 0; ) {
            long from = cursor;
            long most = left;
            List<TaskRow> page = engine.read(context -> outlines(context, from, most));
            if (page.isEmpty()) {
                break;
            }
            page.stream().filter(this::isDue).forEach(action);
            cursor = page.get(page.size() - 1).id;
            left -= page.size();
        }
    }

    private List<TaskRow> outlines(ReadContext context, long cursor, long most) {
        List<Long> ids = new TaskFilter(context.transaction, query, context.now).page(cursor, most);
        return ReadContext.inOrder(ids, context.tasks.readOutlines(ids));
    }

    private boolean isDue(TaskRow task) {
        return meantFor.test(task) && !changed.contains(task.id);
    }

    /** A task that refuses the change rolls its group back, so the group is halved until that task is alone. */
    private void attempt(List<Long> ids, GroupChange change) {
        try {
            change.accept(ids);
        } catch (ConflictException conflict) {
            if (!conflict.code().equals("wrong_status") && !conflict.code().equals("cycle")) {
                throw conflict;
            } else if (ids.size() == 1) {
                refused++;
            } else {
                attempt(ids.subList(0, ids.size() / 2), change);
                attempt(ids.subList(ids.size() / 2, ids.size()), change);
            }
        }
    }

    /** These errors otherwise mean that nothing was changed, and a script might rely on that. */
    private KanbanException afterSomeChanged(KanbanException failure) {
        return new OutcomeUnknownException(
                "partly_changed",
                failure.getMessage() + "; " + changed.size() + " of the tasks had been changed by then",
                "They stay so. Repeat the command for the rest.",
                failure);
    }

    private record Tally(IdSet tasks, long refused) implements BulkChange {
        @Override
        public long changed() {
            return tasks.size();
        }

        @Override
        public LongStream ids() {
            return tasks.inOrder(false);
        }
    }
}
