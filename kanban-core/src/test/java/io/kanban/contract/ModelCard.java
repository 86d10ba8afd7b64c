package io.kanban.contract;

import io.kanban.ClaimRef;
import io.kanban.TaskStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** One task of {@link BoardModel}. */
final class ModelCard {
    final FlowModel flow = new FlowModel();
    long id;
    int priority;
    boolean review;
    boolean archived;
    int attempts;
    int dueDay;
    int claimedDay;
    ClaimRef claim;
    final Map<ModelCard, Boolean> parents = new HashMap<>();

    /** Null while the status follows from parents and time. */
    TaskStatus held;

    private final IntSupplier day;
    private final List<ClaimRef> spentTokens;

    ModelCard(IntSupplier day, List<ClaimRef> spentTokens) {
        this.day = day;
        this.spentTokens = spentTokens;
    }

    TaskStatus status() {
        if (held != null) {
            return held;
        }
        TaskStatus status = byParents();
        return status == TaskStatus.READY && (dueDay > day.getAsInt() || flow.isSuspended(day.getAsInt()))
                ? TaskStatus.TODO
                : status;
    }

    TaskStatus byParents() {
        boolean waits = false;
        for (Map.Entry<ModelCard, Boolean> parent : parents.entrySet()) {
            if (parent.getValue() && FlowModel.isBroken(parent.getKey())) {
                return TaskStatus.SKIPPED;
            }
            waits |= FlowModel.isOpen(parent.getKey());
        }
        return waits ? TaskStatus.TODO : TaskStatus.READY;
    }

    boolean is(TaskStatus... any) {
        return List.of(any).contains(status());
    }

    boolean descendsFrom(ModelCard other) {
        return equals(other)
                || Stream.concat(parents.keySet().stream(), flow.subtasks.stream())
                        .anyMatch(parent -> parent.descendsFrom(other));
    }

    void become(TaskStatus status) {
        if (claim != null) {
            spentTokens.add(claim);
        }
        claim = null;
        held = status;
        dueDay = 0;
        flow.suspendedFor = null;
        flow.stepsOfThisRun.clear();
        flow.succeeded |= status == TaskStatus.DONE || status == TaskStatus.REVIEW;
    }

    void succeed() {
        become(review ? TaskStatus.REVIEW : TaskStatus.DONE);
    }

    void fail(boolean pause) {
        become(++attempts >= 2 ? TaskStatus.FAILED : null);
        dueDay = pause ? day.getAsInt() + 1 : 0;
    }
}
