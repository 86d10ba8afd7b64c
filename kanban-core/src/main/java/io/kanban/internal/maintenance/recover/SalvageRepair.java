package io.kanban.internal.maintenance.recover;

import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.KeySlices;
import io.kanban.internal.maintenance.support.ResourceUserDao;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Repairs salvaged rows until they form a sound board. The engine assumes that its rules already hold, so this changes
 * the rows directly. A task that a loss could make run wrongly, too early or twice is blocked, so that a person looks
 * at it.
 */
final class SalvageRepair {
    static final String ACTOR = "recover";

    private static final int EXAMPLES = 10;

    /** What was done because something is lost. */
    final List<String> losses = new ArrayList<>();

    /** What was computed again from other rows, with nothing lost. */
    final List<String> repairs = new ArrayList<>();

    private final Handle handle;
    private final RepairDao rows;
    private final int format;
    private final long now;

    SalvageRepair(Handle handle, int format, long now) {
        this.handle = handle;
        this.rows = handle.attach(RepairDao.class);
        this.format = format;
        this.now = now;
    }

    /** Inserts a stand-in for each lost task that other rows still belong to. Returns how many. */
    long standInForLostTasks() {
        Set<Long> lost = new TreeSet<>();
        for (Table table : Tables.ownedByTasks(format)) {
            for (String column : table.taskColumns()) {
                lost.addAll(rows.missingTasks(table.name(), column));
            }
        }
        for (long id : lost) {
            String last = rows.lastRecordedStatus(id).orElse("blocked");
            boolean ended = Invariants.FINAL.contains("'" + last + "'");
            rows.insertStandIn(
                    id,
                    ended ? last : "blocked",
                    now,
                    ended ? now : null,
                    "this task's own row was lost; only its history was recovered");
        }
        for (Table table : Tables.ownedByTasks(format)) {
            table.taskColumns().forEach(column -> rows.deleteImpossibleRows(table.name(), column));
        }
        note(losses, List.copyOf(lost), "lost, and stand-ins in the lane 'lost' hold their history");
        return lost.size();
    }

    void repair(Set<Long> garbledTasks, Set<String> garbledLanes) {
        rows.recomputeHasCommand(garbledTasks);
        rows.pauseLanes(garbledLanes);
        note(losses, List.copyOf(garbledTasks), "partly unreadable");
        block(KeySlices.query(garbledTasks, rows::unfinishedAmong), "part of its definition was lost");
        if (format >= 2) {
            blockAfterLostFlows(handle.attach(FlowRepairDao.class));
        }
        repairDependencies();
        repairRuns();
        repairReadiness();
        if (format >= 2) {
            settleFlows(handle.attach(FlowRepairDao.class));
        }
        handle.attach(BoardDao.class).fillCounters();
        if (format >= 2) {
            handle.attach(ResourceUserDao.class).rebuild();
        }
    }

    private void repairDependencies() {
        rows.deleteDependenciesOnNewerTasks(Invariants.tasksBehindCycles(handle));
        List<Long> incomplete = rows.tasksMissingADependency();
        note(losses, incomplete, "missing a dependency");
        block(KeySlices.query(incomplete, rows::waitingAmong), "one of its dependencies was lost");
        recountParents();
    }

    private boolean recountParents() {
        List<Long> recounted = rows.recountParents(Invariants.parentCounts(format >= 2));
        note(repairs, recounted, "given new counts of parents");
        return !recounted.isEmpty();
    }

    /** A task that has lost a step or a subtask would do it again, and its dependants would start without the subtask. */
    private void blockAfterLostFlows(FlowRepairDao flows) {
        Set<Long> spawners = new TreeSet<>(flows.replaceLostFlows());
        flows.markSubtasks();
        spawners.addAll(flows.spawnersMissingASubtask());
        Set<Long> affected = new TreeSet<>(spawners);
        affected.addAll(flows.tasksMissingAStep());
        note(losses, List.copyOf(affected), "missing a step or a subtask");
        affected.addAll(KeySlices.query(spawners, flows::children));
        block(KeySlices.query(affected, rows::waitingAmong), "a step or a subtask that it relies on was lost");
    }

    /** A change to a spawner reaches its own spawner and its children, so this goes on until nothing changes. */
    private void settleFlows(FlowRepairDao flows) {
        boolean changed;
        do {
            flows.recountSubtasks();
            changed = !flows.deriveFlags().isEmpty();
            note(repairs, flows.wakeThoseWithNothingToWaitFor(), "no longer suspended");
            changed |= recountParents();
            repairReadiness();
        } while (changed);
    }

    private void repairRuns() {
        block(rows.runningWithoutARun(), "it was running, and its run was lost");
        note(
                repairs,
                rows.endRunsOfTasksThatAreNotRunning(now),
                "not running, so an open run was ended as interrupted");
        rows.releaseEndedRuns();
        rows.recountRuns();
    }

    private void repairReadiness() {
        Set<Long> changed = new TreeSet<>(rows.skipAfterBrokenParents(now));
        changed.addAll(rows.waitForOpenParents());
        changed.addAll(rows.clearReadyTimes());
        changed.addAll(rows.setReadyTimes());
        changed.addAll(rows.unarchiveUnfinished());
        note(repairs, List.copyOf(changed), "given the readiness that their parents and times imply");
    }

    private void block(List<Long> ids, String reason) {
        rows.block(ids, now, "blocked by recovery: " + reason);
        rows.recordBlocked(ids, ACTOR, now, FlatJson.object(Map.of("status", "blocked", "reason", reason)));
        note(losses, ids, "blocked, because " + reason);
    }

    private static void note(List<String> notes, List<Long> ids, String what) {
        if (!ids.isEmpty()) {
            String examples = ids.stream().limit(EXAMPLES).map(String::valueOf).collect(Collectors.joining(", "));
            notes.add((ids.size() == 1 ? "task " : "tasks ") + examples
                    + (ids.size() > EXAMPLES ? " and " + (ids.size() - EXAMPLES) + " more" : "") + ": " + what);
        }
    }
}
