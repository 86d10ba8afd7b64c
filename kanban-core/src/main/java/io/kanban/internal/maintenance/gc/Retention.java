package io.kanban.internal.maintenance.gc;

import io.kanban.internal.maintenance.support.Dependency;
import io.kanban.internal.maintenance.support.KeySlices;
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

/**
 * Works out which further tasks must stay because one does: the parents that it would need for a retry, and the rest
 * of its batch.
 */
final class Retention {
    private final RemovalDao rows;
    private final Set<Long> removed;
    private final Map<Long, String> kept;
    private final Set<Long> waiting = new HashSet<>();
    private final Deque<Long> staying = new ArrayDeque<>();

    /** It moves tasks from {@code removed} to {@code kept}, with the reason. */
    Retention(RemovalDao rows, Set<Long> removed, Map<Long, String> kept) {
        this.rows = rows;
        this.removed = removed;
        this.kept = kept;
    }

    /**
     * Returns the tasks that stay only for the sake of a child, their own or their batch's, and may go once it has gone.
     *
     * @param needs pairs of a parent and a child that needs it
     */
    Set<Long> apply(List<Dependency> needs) {
        Map<Long, List<Long>> batchOf = keepIncompleteBatches();
        Map<Long, List<Long>> parentsOf = new TreeMap<>();
        needs.forEach(edge -> parentsOf
                .computeIfAbsent(edge.childId(), child -> new ArrayList<>())
                .add(edge.parentId()));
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

    /** Keeps every batch in which some task stays. For each task of the other batches, it returns the tasks of its batch. */
    private Map<Long, List<Long>> keepIncompleteBatches() {
        Set<String> names = new HashSet<>(KeySlices.query(removed, rows::batches));
        Map<Long, List<Long>> batchOf = new HashMap<>();
        for (String name : names) {
            List<Long> members = rows.members(name);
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
