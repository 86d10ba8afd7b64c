package io.kanban.internal.engine.hooks;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.batches.BatchReader;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.hooks.HistoryDao;
import io.kanban.internal.store.hooks.StatusChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the events at which a batch settled, by replaying its tasks' changes of status. The batch's present state would
 * not do: it may have failed, been retried and succeeded since a hook last looked. Deciding in the write that ends a
 * task would not do either, because on PostgreSQL the last two tasks can end without seeing each other. In the event
 * log, one of them always comes last.
 */
final class BatchHistory {
    static final String DONE = "batch-done";
    static final String FAILED = "batch-failed";

    private static final Set<TaskStatus> NEEDS_A_PERSON =
            EnumSet.of(TaskStatus.TRIAGE, TaskStatus.BLOCKED, TaskStatus.REVIEW);
    private static final int MOST_CAUSES = 10;

    private final HistoryDao history;
    private final String batch;
    private final Map<Long, TaskStatus> statuses = new HashMap<>();
    private final Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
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

    /**
     * @param changes all of the batch's changes of status that come after one event, up to some later one
     * @param upToDate whether the log holds no later event than those that were searched for the changes
     */
    List<HookMatch> settlings(long afterEventId, List<StatusChange> changes, boolean upToDate) {
        List<HookMatch> matches = new ArrayList<>();
        if (neverSettled(afterEventId, changes, upToDate)) {
            return matches;
        }
        history.statusesAfter(batch, afterEventId).forEach((task, status) -> set(task, ColumnValues.status(status)));
        String before = kind();
        for (StatusChange change : changes) {
            set(change.taskId(), Objects.requireNonNull(change.status()));
            String kind = kind();
            if (kind != null && !kind.equals(before) && !change.initial()) {
                // A completion is recorded before the successors that it creates.
                if (change.kind().equals("completed") && history.isFollowedByCreation(batch, change.eventId())) {
                    kind = null;
                } else {
                    matches.add(new HookMatch(kind, change, settling()));
                }
            }
            before = kind;
        }
        return matches;
    }

    /** Saves reading the whole of a large batch at each look, for as long as it plainly has work left. */
    private boolean neverSettled(long afterEventId, List<StatusChange> changes, boolean upToDate) {
        if (changes.stream().allMatch(change -> change.initial() || isActive(change.status()))) {
            return true;
        }
        boolean noneStuck = upToDate
                && changes.stream()
                        .noneMatch(change ->
                                NEEDS_A_PERSON.contains(change.status()) || NEEDS_A_PERSON.contains(change.previous()))
                && !history.anyWaitingForAPerson(batch);
        long lastEventId = changes.get(changes.size() - 1).eventId();
        return history.anyUnchanged(batch, noneStuck ? "todo" : "ready", afterEventId, lastEventId);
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

    private long count(TaskStatus status) {
        return counts.getOrDefault(status, 0L);
    }

    private boolean needsAPerson() {
        return NEEDS_A_PERSON.stream().anyMatch(status -> count(status) > 0);
    }

    /** The kind that a settling would have now; null if the batch can still go on by itself. */
    private @Nullable String kind() {
        long waiting = count(TaskStatus.TODO);
        if (statuses.isEmpty()
                || count(TaskStatus.READY) + count(TaskStatus.RUNNING) > 0
                || (waiting > 0 && (!needsAPerson() || countStuck() < waiting))) {
            return null;
        }
        return count(TaskStatus.DONE) == statuses.size() ? DONE : FAILED;
    }

    /** Counts the todo tasks that wait, directly or not, for a task of the batch that needs a person. */
    private long countStuck() {
        if (links == null) {
            links = history.links(batch).stream().collect(Collectors.groupingBy(HistoryDao.Link::fromId));
        }
        Deque<Long> causes = new ArrayDeque<>();
        links.keySet().stream()
                .filter(task -> NEEDS_A_PERSON.contains(statuses.get(task)))
                .forEach(causes::add);
        Set<Long> heldUp = new HashSet<>();
        while (!causes.isEmpty()) {
            for (HistoryDao.Link link : links.getOrDefault(causes.remove(), List.of())) {
                if (statuses.get(link.toId()) == ColumnValues.status(link.status()) && heldUp.add(link.toId())) {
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
        List<Map.Entry<Long, TaskStatus>> causes = statuses.entrySet().stream()
                .filter(task -> task.getValue() == TaskStatus.FAILED
                        || task.getValue() == TaskStatus.CANCELLED
                        || NEEDS_A_PERSON.contains(task.getValue()))
                .sorted(Map.Entry.comparingByKey())
                .limit(MOST_CAUSES)
                .map(task -> Map.entry(task.getKey(), task.getValue()))
                .toList();
        return new Settling(batch, verdict, new EnumMap<>(counts), causes);
    }
}
