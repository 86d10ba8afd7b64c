package io.kanban.internal.engine.batches;

import io.kanban.BulkChange;
import io.kanban.TaskQuery;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.tasks.OperatorMoves;
import java.util.List;
import java.util.function.BiConsumer;

/** Cancels or archives all of a query's matches. */
public final class BulkMoves {
    /** More would let a program that keeps adding matches keep the caller for ever. */
    private static final int CANCEL_ROUNDS = 3;

    private BulkMoves() {}

    /**
     * Children go first. Otherwise cancelling a parent would skip them, or let one that runs after any ending start.
     * A further round catches the tasks that running matches have added meanwhile.
     */
    public static BulkChange cancel(Engine engine, TaskQuery query) {
        BulkChanger changer =
                new BulkChanger(engine, query, task -> !task.status().isFinal());
        BulkChanger.GroupChange cancel = moving(changer, (write, ids) -> new OperatorMoves(write).cancel(ids));
        int rounds = query.limit() == Long.MAX_VALUE && query.statuses().isEmpty() ? CANCEL_ROUNDS : 1;
        while (rounds > 0 && changer.changeMatches(true, cancel)) {
            rounds--;
        }
        return changer.result();
    }

    public static BulkChange archive(Engine engine, TaskQuery query) {
        BulkChanger changer =
                new BulkChanger(engine, query, task -> task.status().isFinal() && !task.archived);
        changer.changeMatches(false, moving(changer, (write, ids) -> new OperatorMoves(write).archive(ids)));
        return changer.result();
    }

    private static BulkChanger.GroupChange moving(BulkChanger changer, BiConsumer<WriteContext, List<Long>> move) {
        return group -> {
            List<Long> moved = changer.write(group, (write, tasks) -> {
                List<Long> ids = tasks.stream().map(task -> task.id).toList();
                move.accept(write, ids);
                return ids;
            });
            changer.noteChanged(moved.stream().mapToLong(Long::longValue));
        };
    }
}
