package io.kanban.internal.engine.batches;

import io.kanban.Batch;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.Pages;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.dao.BatchDao;
import io.kanban.internal.store.dao.BatchDao.BatchName;
import io.kanban.internal.store.dao.BatchDao.StatusGroup;
import io.kanban.internal.store.dao.StatsQueries;
import io.kanban.internal.store.dao.TaskFilter;
import io.kanban.internal.store.overview.SetCopy;
import io.kanban.internal.store.overview.TaskSet;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out a batch's counts and verdict from its tasks. Nothing is stored for a batch, so no write pays for it. */
public final class BatchReader {
    public static final String RUNNING = "running";
    public static final String BLOCKED = "blocked";
    public static final String DONE = "done";
    public static final String FAILED = "failed";

    /** Each page goes through all of the names, so pages are long. */
    private static final int PAGE_NAMES = 20_000;

    private BatchReader() {}

    /** Empty if no task is in the batch. It reads each of the batch's tasks. */
    public static Optional<Batch> read(ReadContext context, String name) {
        return of(
                context,
                name,
                context.copyOf(TaskSet.batch(name))
                        .map(SetCopy::byStatus)
                        .orElseGet(() -> context.transaction.dao(BatchDao.class).byStatus(name, context.now)));
    }

    /** The same, for a batch whose tasks have been counted. */
    public static Optional<Batch> of(ReadContext context, String name, List<StatusGroup> groups) {
        if (groups.isEmpty()) {
            return Optional.empty();
        }
        Map<TaskStatus, Long> counts = StatsQueries.zeroes();
        long firstId = Long.MAX_VALUE;
        long start = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        boolean ended = true;
        for (StatusGroup group : groups) {
            TaskStatus status = ColumnValues.status(group.seen());
            counts.put(status, group.tasks());
            firstId = Math.min(firstId, group.firstId());
            start = Math.min(start, group.firstCreation());
            end = Math.max(end, group.lastEnd());
            ended &= status.isFinal();
        }
        String verdict;
        if (ended) {
            verdict = groups.size() == 1 && counts.getOrDefault(TaskStatus.DONE, 0L) > 0 ? DONE : FAILED;
        } else {
            verdict = isRunning(context, name) ? RUNNING : BLOCKED;
        }
        return Optional.of(new BatchView(
                name,
                firstId,
                Collections.unmodifiableMap(counts),
                Instant.ofEpochMilli(start),
                ended ? Optional.of(Instant.ofEpochMilli(end)) : Optional.empty(),
                Duration.ofMillis(Math.max(0, (ended ? end : context.now) - start)),
                verdict));
    }

    /** Whether a task of the batch can go on without a person. While that is so, the answer usually takes a few rows. */
    public static boolean isRunning(ReadContext context, String name) {
        // A task that a caller has just committed is archived until it has been taken in.
        TaskQuery members =
                TaskQuery.builder().batch(name).includeArchived(true).build();
        return !context.transaction
                        .dao(BatchDao.class)
                        .lastMoving(name, TaskFilter.moving(context.transaction.format()))
                        .isEmpty()
                || new TaskFilter(context.transaction, members, context.now).anyWaitingForWork();
    }

    /** The batches whose first task is below an id, newest first. Only those that the caller takes are counted. */
    public static Stream<Batch> list(Engine engine, long below) {
        return names(engine, below)
                .map(name -> engine.read(context -> read(context, name)))
                .flatMap(Optional::stream);
    }

    public static Stream<String> names(Engine engine, long below) {
        return Pages.<BatchName>stream(last -> engine.read(context -> context.transaction
                        .dao(BatchDao.class)
                        .startedBelow(last == null ? below : last.id(), PAGE_NAMES)))
                .map(BatchName::batch);
    }

    private record BatchView(
            String name,
            long firstTaskId,
            Map<TaskStatus, Long> counts,
            Instant startedAt,
            Optional<Instant> endedAt,
            Duration duration,
            String verdict)
            implements Batch {
        @Override
        public boolean isSettled() {
            return !verdict.equals(RUNNING);
        }
    }
}
