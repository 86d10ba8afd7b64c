package io.kanban.internal.engine.context;

import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.store.flow.SubtaskDao;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Keeps each spawner's counts of subtasks, and wakes a spawner whose last subtask has ended. The spawner's own row is
 * written only when a count reaches or leaves zero, so the end of a subtask costs the same however many there are.
 */
public final class SubtaskCounter {
    private SubtaskCounter() {}

    /** Counts the moves of those tasks that are subtasks. */
    static void count(WriteContext write, Map<Long, Cascade.Move> moves) {
        Map<Long, List<Long>> bySpawner = new HashMap<>();
        moves.forEach((id, move) -> {
            if (move.spawner != null && move.from != move.to) {
                bySpawner
                        .computeIfAbsent(move.spawner, spawner -> new ArrayList<>())
                        .add(id);
            }
        });
        if (bySpawner.isEmpty()) {
            return;
        }
        SubtaskDao subtasks = write.transaction.dao(SubtaskDao.class);
        // The spawner's lock comes first, because it guards whether a subtask is awaited or forgotten.
        for (TaskRow spawner : write.tasks.lockOutlines(bySpawner.keySet())) {
            FlowDao.Counts change = FlowDao.Counts.NONE;
            for (long id : Objects.requireNonNull(bySpawner.get(spawner.id))) {
                Cascade.Move move = Objects.requireNonNull(moves.get(id));
                Optional<Integer> awaited = subtasks.awaited(id);
                if (awaited.isPresent()) {
                    change = change.plus(
                            move.to.open - move.from.open, move.to.broken - move.from.broken, awaited.get() > 0);
                }
            }
            if (!change.equals(FlowDao.Counts.NONE)) {
                add(write, spawner, change);
            }
        }
    }

    /** Changes the counts of a spawner that is locked and has no unwritten change. */
    public static void add(WriteContext write, TaskRow spawner, FlowDao.Counts change) {
        FlowDao.Counts counts = write.transaction.dao(FlowDao.class).add(spawner.id, change, write.now);
        int before = spawner.flow.flags();
        follow(write, spawner, counts);
        if (counts.open() == 0 && spawner.flow.has(FlowState.AWAITS_SUBTASKS)) {
            wake(write, spawner);
        }
        if (spawner.flow.flags() != before) {
            write.tasks.updateReadiness(List.of(spawner));
        }
    }

    /** Sets the flags that follow from the counts, and notes what the task's children must hear. The caller writes the row. */
    public static void follow(WriteContext write, TaskRow spawner, FlowDao.Counts counts) {
        ParentState before = ParentState.of(spawner);
        spawner.flow.set(FlowState.SUBTASKS_OPEN, counts.openUnawaited() > 0);
        spawner.flow.set(FlowState.SUBTASKS_BROKEN, counts.brokenUnawaited() > 0);
        write.cascade.note(spawner, before);
    }

    /** Ends a task's suspension. The caller writes the row. */
    public static void wake(WriteContext write, TaskRow task) {
        task.flow.wake();
        Cascade.reconsider(write, task, task.brokenParents > 0);
    }
}
