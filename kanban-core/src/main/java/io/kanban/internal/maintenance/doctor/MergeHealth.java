package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.model.MergeRow;
import io.kanban.internal.store.merge.MergeDao;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Finds the merges that wait for a person, and those that can never run. */
final class MergeHealth {
    static final String CHECK = "merges";

    private static final Set<String> PAST_MERGING = Set.of("done", "failed", "cancelled", "review");

    private MergeHealth() {}

    static DiagnosisBuilder check(Handle handle, int format, DiagnosisBuilder findings) {
        List<MergeDao.Turn> queued = format < 2
                ? List.of()
                : handle.attach(MergeDao.class).turns().stream()
                        .filter(turn -> turn.state().equals(MergeRow.QUEUED))
                        .toList();
        List<MergeDao.Turn> stuck = queued.stream()
                .filter(turn -> turn.status().equals("blocked") || PAST_MERGING.contains(turn.status()))
                .limit(Invariants.EXAMPLES)
                .toList();
        if (stuck.isEmpty()) {
            findings.ok(CHECK, queued.isEmpty() ? "none queued" : queued.size() + " queued");
        }
        for (MergeDao.Turn turn : stuck) {
            findings.add(
                    CHECK,
                    DiagnosisBuilder.WARNING,
                    "task " + turn.taskId() + " is approved to merge into " + turn.target() + ", but its status is "
                            + turn.status(),
                    turn.status().equals("blocked")
                            ? "`kanban why " + turn.taskId() + "` says what is in the way."
                            : "See whether its branch has landed. A retry or a new verdict drops the approval.");
        }
        return findings;
    }
}
