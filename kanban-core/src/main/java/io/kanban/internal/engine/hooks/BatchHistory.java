package io.kanban.internal.engine.hooks;

import static io.kanban.internal.rules.Readiness.NEEDING_A_PERSON;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.batches.BatchReader;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.hooks.HistoryDao;
import io.kanban.internal.store.hooks.StatusChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the events at which a batch settled, by replaying its tasks' changes of status. The batch's present state would
 * not do: it may have failed, been retried and succeeded since a hook last looked. Deciding in the write that ends a
 * task would not do either, because on PostgreSQL the last two tasks can end without seeing each other. In the event
 * log, one of them always comes last.
 *
 * <p>A task outside the batch that needs a person can hold it up too, so the tasks that it depends on are replayed with it.
 */
final class BatchHistory {
    static final String DONE = "batch-done";
    static final String FAILED = "batch-failed";

    private static final int MOST_CAUSES = 10;

    private final HistoryDao history;
    private final String batch;
    private final Map<Long, TaskStatus> statuses = new HashMap<>();
    private final Map<Long, TaskStatus> outside = new HashMap<>();
    private final Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
    private boolean outsideLoaded;
    private long outsideNeedingAPerson;
    private @Nullable Map<Long, List<HistoryDao.Link>> links;

    /**
     * A batch as it was when it settled.
     *
     * @param verdict {@code done}, {@code failed}, or {@code blocked} if it can go on once a person has acted
     * @param causes the first tasks that kept it from succeeding, with their status then
     */
    record Settling(
            String batch, String verdict, Map<TaskStatus, Long> counts, List<Map.Entry<Long, TaskStatus>> causes) {}

    BatchHistory(HistoryDao history, String batch) {
        this.history = history;
        this.batch = batch;
    }

    /** Whether the change gave a task to a person or took it back, which can settle the batches behind it. */
    static boolean involvesAPerson(StatusChange change) {
        return NEEDING_A_PERSON.contains(change.status()) || NEEDING_A_PERSON.contains(change.previous());
    }

    /**
     * @param changes every change of status that comes after one event, up to some later one
     * @param mayBeStuck false if no task that needed a person can have held the batch up during those changes
     */
    List<HookMatch> settlings(long afterEventId, List<StatusChange> changes, BooleanSupplier mayBeStuck) {
        List<HookMatch> matches = new ArrayList<>();
        if (neverSettled(afterEventId, changes, mayBeStuck)) {
            return matches;
        }
        String before = load(afterEventId, mayBeStuck);
        if (before == null && !hasActive()) {
            before = kindBeforeStops(afterEventId, changes);
        }
        for (StatusChange change : changes) {
            TaskStatus status = Objects.requireNonNull(change.status());
            if (batch.equals(change.batch())) {
                set(change.taskId(), status);
            } else if (outside.containsKey(change.taskId())) {
                setOutside(change.taskId(), status);
            } else {
                continue;
            }
            loadOutside(change.eventId(), mayBeStuck);
            String kind = kind();
            if (kind != null && !kind.equals(before) && !change.initial()) {
                // A completion is recorded before the successors that it creates.
                if (change.kind().equals("completed") && history.isFollowedByCreation(batch, change.eventId())) {
                    kind = null;
                } else {
                    matches.add(new HookMatch(kind, change, settling()));
                }
            }
            // Cancelling a blocked task leaves its children todo until their own events skip them, which is no restart.
            if (kind != null || !isStop(status)) {
                before = kind;
            }
        }
        return matches;
    }

    /** Takes on the statuses as they were just after an event, and returns the {@link #kind} that they give. */
    private @Nullable String load(long eventId, BooleanSupplier mayBeStuck) {
        history.statusesAfter(batch, eventId).forEach((task, status) -> set(task, ColumnValues.status(status)));
        loadOutside(eventId, mayBeStuck);
        return kind();
    }

    /**
     * The changes can begin in the middle of one write's cancellations and skips, where a batch that had settled seems
     * to have work left. This is the kind from before that write.
     */
    private @Nullable String kindBeforeStops(long afterEventId, List<StatusChange> changes) {
        return changes.stream()
                .filter(change -> batch.equals(change.batch()))
                .findFirst()
                .filter(first -> isStop(first.status()))
                .map(first -> history.lastChangeBeforeStops(batch, afterEventId, first.at()))
                .map(start -> new BatchHistory(history, batch).load(start, () -> true))
                .orElse(null);
    }

    private static boolean isStop(@Nullable TaskStatus status) {
        return status == TaskStatus.CANCELLED || status == TaskStatus.SKIPPED;
    }

    /** Saves reading the whole of a large batch at each look, for as long as it plainly has work left. */
    private boolean neverSettled(long afterEventId, List<StatusChange> changes, BooleanSupplier mayBeStuck) {
        if (changes.stream()
                .filter(change -> batch.equals(change.batch()) || involvesAPerson(change))
                .allMatch(change -> change.initial() || isActive(change.status()))) {
            return true;
        }
        long lastEventId = changes.get(changes.size() - 1).eventId();
        return history.anyUnchanged(batch, "todo", afterEventId, lastEventId)
                && (!mayBeStuck.getAsBoolean() || history.anyUnchanged(batch, "ready", afterEventId, lastEventId));
    }

    /** The tasks outside matter only once the batch does nothing but wait, so most replays never read them. */
    private void loadOutside(long eventId, BooleanSupplier mayBeStuck) {
        if (!outsideLoaded && !hasActive() && count(TaskStatus.TODO) > 0 && mayBeStuck.getAsBoolean()) {
            outsideLoaded = true;
            history.outsideStatusesAfter(batch, eventId)
                    .forEach((task, status) -> setOutside(task, ColumnValues.status(status)));
        }
    }

    private boolean hasActive() {
        return count(TaskStatus.READY) + count(TaskStatus.RUNNING) > 0;
    }

    private static boolean isActive(@Nullable TaskStatus status) {
        return status == TaskStatus.READY || status == TaskStatus.RUNNING;
    }

    private void set(long task, TaskStatus status) {
        TaskStatus before = statuses.put(task, status);
        if (before != null) {
            counts.merge(before, -1L, Long::sum);
        }
        counts.merge(status, 1L, Long::sum);
    }

    private void setOutside(long task, TaskStatus status) {
        outsideNeedingAPerson -= NEEDING_A_PERSON.contains(outside.put(task, status)) ? 1 : 0;
        outsideNeedingAPerson += NEEDING_A_PERSON.contains(status) ? 1 : 0;
    }

    private @Nullable TaskStatus statusOf(long task) {
        return statuses.getOrDefault(task, outside.get(task));
    }

    private long count(TaskStatus status) {
        return counts.getOrDefault(status, 0L);
    }

    private boolean needsAPerson() {
        return NEEDING_A_PERSON.stream().anyMatch(status -> count(status) > 0)
                || (outsideNeedingAPerson > 0 && count(TaskStatus.TODO) > 0);
    }

    /** The kind that a settling would have now; null if the batch can still go on by itself. */
    private @Nullable String kind() {
        long waiting = count(TaskStatus.TODO);
        if (statuses.isEmpty() || hasActive() || (waiting > 0 && (!needsAPerson() || countStuck() < waiting))) {
            return null;
        }
        return count(TaskStatus.DONE) == statuses.size() ? DONE : FAILED;
    }

    /** Counts the todo tasks that wait, directly or not, for a task that needs a person. */
    private long countStuck() {
        if (links == null) {
            links = history.links(batch).stream().collect(Collectors.groupingBy(HistoryDao.Link::fromId));
        }
        Deque<Long> causes = new ArrayDeque<>();
        links.keySet().stream()
                .filter(task -> NEEDING_A_PERSON.contains(statusOf(task)))
                .forEach(causes::add);
        Set<Long> heldUp = new HashSet<>();
        while (!causes.isEmpty()) {
            for (HistoryDao.Link link : links.getOrDefault(causes.remove(), List.of())) {
                if (statusOf(link.toId()) == ColumnValues.status(link.status()) && heldUp.add(link.toId())) {
                    causes.add(link.toId());
                }
            }
        }
        return heldUp.stream()
                .filter(task -> statuses.get(task) == TaskStatus.TODO)
                .count();
    }

    private Settling settling() {
        String verdict = needsAPerson()
                ? BatchReader.BLOCKED
                : count(TaskStatus.DONE) == statuses.size() ? BatchReader.DONE : BatchReader.FAILED;
        List<Map.Entry<Long, TaskStatus>> causes = Stream.concat(
                        statuses.entrySet().stream(),
                        outside.entrySet().stream()
                                .filter(task ->
                                        count(TaskStatus.TODO) > 0 && NEEDING_A_PERSON.contains(task.getValue())))
                .filter(task -> task.getValue() == TaskStatus.FAILED
                        || task.getValue() == TaskStatus.CANCELLED
                        || NEEDING_A_PERSON.contains(task.getValue()))
                .sorted(Map.Entry.comparingByKey())
                .limit(MOST_CAUSES)
                .map(task -> Map.entry(task.getKey(), task.getValue()))
                .toList();
        return new Settling(batch, verdict, new EnumMap<>(counts), causes);
    }
}
