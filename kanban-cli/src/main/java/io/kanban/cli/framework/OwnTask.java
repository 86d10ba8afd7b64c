package io.kanban.cli.framework;

import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.internal.process.ProcessTree;
import io.kanban.internal.spi.BoardInternals;
import org.jspecify.annotations.Nullable;

/** The task that the caller works on, by {@code KANBAN_TASK} and {@code KANBAN_TOKEN}. */
public final class OwnTask {
    private OwnTask() {}

    /** The task that was named, else the caller's own. */
    public static long orGiven(CommandContext call, @Nullable String given) {
        String reference = given != null ? given : reference(call);
        if (reference == null) {
            throw new InvalidInputException("usage", "no task was named", "Give its id or key, or set KANBAN_TASK.");
        }
        return call.id(reference);
    }

    /** The caller's own task; null if it has none on this board. */
    public static @Nullable String reference(CommandContext call) {
        return onWorkersBoard(call) ? call.invocation().variable("KANBAN_TASK") : null;
    }

    /** {@code KANBAN_TOKEN}, unless {@code KANBAN_TASK} shows that it is another task's. */
    public static @Nullable String token(CommandContext call, long id) {
        String own = reference(call);
        return onWorkersBoard(call) && (own == null || call.id(own) == id)
                ? call.invocation().variable("KANBAN_TOKEN")
                : null;
    }

    /**
     * Stops a worker from using an operator's action, such as approve, on its own task. {@code action} names it in the
     * error.
     */
    public static void refuse(CommandContext call, long id, String action) {
        String own = reference(call);
        if (own != null && call.id(own) == id) {
            throw new ConflictException(
                    "own_task",
                    "a worker cannot use " + action + " on its own task (KANBAN_TASK is " + own + ")",
                    "Report with complete, fail, release or block, and leave the verdict to an operator.");
        }
    }

    /** Ids repeat from board to board, so the variables mean nothing once {@code --board} names another. */
    private static boolean onWorkersBoard(CommandContext call) {
        if (call.choice().rule() != BoardChoice.Rule.FLAG) {
            return true;
        }
        BoardChoice workers = BoardChoice.named(null, call.invocation());
        return workers == null || call.choice().names(workers.toString()) || sharesDispatchersState(call);
    }

    /**
     * Recognises the worker's board by its state directory, since one PostgreSQL board can have many different URLs.
     */
    private static boolean sharesDispatchersState(CommandContext call) {
        String state = call.invocation().variable("KANBAN_STATE_DIR");
        return state != null
                && call.invocation().variable(ProcessTree.MARK_VARIABLE) != null
                && call.choice().directory().isEmpty()
                && BoardInternals.of(call.board())
                        .boardLocation()
                        .stateDirectory()
                        .toString()
                        .equals(state);
    }
}
