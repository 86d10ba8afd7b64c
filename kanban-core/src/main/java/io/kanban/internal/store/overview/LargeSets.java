package io.kanban.internal.store.overview;

import io.kanban.EventKinds;
import io.kanban.internal.store.Transaction;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps copies of large batches and large sets of subtasks for a server, which is asked about them again and again.
 * Before each use a copy is brought up to date, by reading again the tasks that the event log names. So no write pays
 * for a counter, and no answer is old.
 */
public final class LargeSets {
    /** The database counts a smaller set faster than a person notices. */
    private static final int LEAST_TASKS = 2_000;

    /** In all copies together. A set that does not fit is left to the database. */
    private static final int MOST_TASKS = 400_000;

    /** With more changes than this, it is as quick to copy the set afresh. */
    private static final int MOST_CHANGES = 20_000;

    /** This frees the room of sets that nobody looks at any more. */
    private static final Duration LIFETIME = Duration.ofMinutes(10);

    /** These events are frequent, and change nothing that a copy holds. */
    private static final Set<String> IGNORED = Set.of(EventKinds.HEARTBEAT, EventKinds.STEP, EventKinds.COMMENTED);

    /**
     * @param horizon the copy shows every event up to this one
     * @param due the board's tasks that were ready only because their time had come
     */
    private record Kept(SoftReference<SetCopy> copy, int size, long horizon, Set<Long> due, long madeAtNanos) {}

    private record Change(long task, String kind) {}

    private final Map<TaskSet, Kept> kept = new HashMap<>();

    /** Empty if the set is small, or there is no room for it. The transaction must be one that only reads. */
    public synchronized Optional<SetCopy> of(Transaction transaction, long now, TaskSet set) {
        kept.values()
                .removeIf(each ->
                        each.copy().refersTo(null) || System.nanoTime() - each.madeAtNanos() > LIFETIME.toNanos());
        OutlineQueries queries = new OutlineQueries(transaction, now);
        Kept old = kept.get(set);
        SetCopy copy = old == null ? null : old.copy().get();
        if (old != null && copy != null) {
            if (queries.horizon() < old.horizon()) {
                // Another request began later, and came here first.
                return Optional.of(copy);
            }
            Set<Long> due = due(transaction, now);
            NavigableSet<Long> changed = changed(transaction, old, copy, due);
            if (changed != null) {
                SetCopy current = changed.isEmpty() ? copy : copy.rereading(queries, set, changed);
                return keep(set, current, queries.horizon(), due, old.madeAtNanos());
            }
        }
        kept.remove(set);
        int room = MOST_TASKS - kept.values().stream().mapToInt(Kept::size).sum();
        long size = room < LEAST_TASKS ? 0 : queries.count(set, room + 1);
        return size < LEAST_TASKS || size > room
                ? Optional.empty()
                : keep(set, SetCopy.read(queries, set), queries.horizon(), due(transaction, now), System.nanoTime());
    }

    private Optional<SetCopy> keep(TaskSet set, SetCopy copy, long horizon, Set<Long> due, long madeAtNanos) {
        kept.put(set, new Kept(new SoftReference<>(copy), copy.tasks().size(), horizon, due, madeAtNanos));
        return Optional.of(copy);
    }

    /** The tasks that may differ from the copy, or null if that cannot be said. */
    private static @Nullable NavigableSet<Long> changed(
            Transaction transaction, Kept old, SetCopy copy, Set<Long> due) {
        // On PostgreSQL this also finds events above the horizon. They are found again next time, which does no harm.
        List<Change> events = transaction
                .handle()
                .createQuery("SELECT task_id, kind FROM events WHERE id > :after ORDER BY id LIMIT " + MOST_CHANGES)
                .bind("after", old.horizon())
                .map((row, context) -> new Change(row.getLong(1), row.getString(2)))
                .list();
        if (events.size() == MOST_CHANGES
                || events.stream().anyMatch(event -> event.kind().equals(EventKinds.GC))) {
            return null;
        }
        Set<Long> named = new HashSet<>();
        events.stream()
                .filter(event -> event.task() != 0 && !IGNORED.contains(event.kind()))
                .forEach(event -> named.add(event.task()));
        NavigableSet<Long> changed = new TreeSet<>(named);
        // A spawner forgets its subtasks with an event of its own, and none of theirs.
        long spawner = 0;
        boolean spawnerIsNamed = false;
        for (TaskCopy task : copy.tasks()) {
            if (task.row().spawner() != spawner) {
                spawner = task.row().spawner();
                spawnerIsNamed = named.contains(spawner);
            }
            if (spawnerIsNamed && changed.size() <= MOST_CHANGES) {
                changed.add(task.id());
            }
        }
        due.stream().filter(id -> !old.due().contains(id)).forEach(changed::add);
        old.due().stream().filter(id -> !due.contains(id)).forEach(changed::add);
        return changed.size() > MOST_CHANGES ? null : changed;
    }

    /** Time alone makes a task ready, and no event says so. */
    private static Set<Long> due(Transaction transaction, long now) {
        return transaction
                .handle()
                .createQuery("SELECT id FROM tasks WHERE status = 'todo' AND ready_at <= :now")
                .bind("now", now)
                .mapTo(long.class)
                .set();
    }
}
