package io.kanban.internal.maintenance.gc;

import io.kanban.internal.store.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Spreads the need to stay: from a task to the parents that it needs, and to the rest of its batch. */
final class Retention {
    private final Sql sql;
    private final Set<Long> removed;
    private final Map<Long, String> kept;
    private final Set<Long> waiting = new HashSet<>();
    private final Deque<Long> staying = new ArrayDeque<>();

    /** It moves tasks from {@code removed} to {@code kept}, with the reason. */
    Retention(Sql sql, Set<Long> removed, Map<Long, String> kept) {
        this.sql = sql;
        this.removed = removed;
        this.kept = kept;
    }

    /**
     * Returns the tasks that stay only for the sake of a child, their own or their batch's, and may go once it has gone.
     *
     * @param needs pairs of a parent and a child that needs it
     */
    Set<Long> apply(List<long[]> needs) {
        Map<Long, List<Long>> batchOf = keepIncompleteBatches();
        Map<Long, List<Long>> parentsOf = new TreeMap<>();
        needs.forEach(edge ->
                parentsOf.computeIfAbsent(edge[1], child -> new ArrayList<>()).add(edge[0]));
        parentsOf.keySet().stream().filter(child -> !removed.contains(child)).forEach(staying::add);
        while (!staying.isEmpty()) {
            long child = staying.remove();
            for (long parent : parentsOf.getOrDefault(child, List.of())) {
                if (postpone(parent, "task " + child + " depends on it")) {
                    batchOf.getOrDefault(parent, List.of()).forEach(member -> postpone(member, forBatch(parent)));
                }
            }
        }
        return waiting;
    }

    /** Keeps each batch of which some task is not to go. Returns the batch of each task in the others. */
    private Map<Long, List<Long>> keepIncompleteBatches() {
        Set<String> names = new HashSet<>(sql.listIn(
                "SELECT DISTINCT batch FROM tasks WHERE batch IS NOT NULL AND id IN (?*)",
                row -> row.getString(1),
                removed));
        Map<Long, List<Long>> batchOf = new HashMap<>();
        for (String name : names) {
            List<Long> members =
                    sql.list("SELECT id FROM tasks WHERE batch = ? ORDER BY id", row -> row.getLong(1), name);
            Optional<Long> stays =
                    members.stream().filter(id -> !removed.contains(id)).findFirst();
            for (long member : members) {
                if (stays.isEmpty()) {
                    batchOf.put(member, members);
                } else if (removed.remove(member)) {
                    kept.put(member, forBatch(stays.get()));
                }
            }
        }
        return batchOf;
    }

    private boolean postpone(long id, String reason) {
        if (!removed.remove(id)) {
            return false;
        }
        kept.put(id, reason);
        waiting.add(id);
        staying.add(id);
        return true;
    }

    private static String forBatch(long member) {
        return "task " + member + " of its batch stays";
    }
}
