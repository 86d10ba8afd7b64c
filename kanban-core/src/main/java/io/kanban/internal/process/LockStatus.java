package io.kanban.internal.process;

import io.kanban.BoardUnusableException;
import io.kanban.ConflictException;
import io.kanban.KanbanException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a dispatcher lock.
 *
 * @param pid the holder's, if it is held and the holder is known
 * @param role what the holder said that it is, such as {@link DispatcherLock#DISPATCHER}
 * @param problem why it is unusable
 */
public record LockStatus(
        State state,
        OptionalLong pid,
        @Nullable String role,
        @Nullable String problem) {

    public enum State {
        FREE,
        HELD,
        /** It cannot be taken here, and waiting will not help. */
        UNUSABLE
    }

    static final LockStatus FREE = new LockStatus(State.FREE, OptionalLong.empty(), null, null);

    static LockStatus held(OptionalLong pid, @Nullable String role) {
        return new LockStatus(State.HELD, pid, role, null);
    }

    public static LockStatus unusable(String problem) {
        return new LockStatus(State.UNUSABLE, OptionalLong.empty(), null, problem);
    }

    public boolean isHeld() {
        return state == State.HELD;
    }

    /** Names the holder in a message. */
    public String holder() {
        String who = role == null
                ? "another process"
                : role.equals(DispatcherLock.DISPATCHER) ? "a dispatcher" : "`kanban " + role.replace('-', ' ') + "`";
        return pid.isPresent() ? who + " (pid " + pid.getAsLong() + ")" : who;
    }

    /** The error for a caller who needed the lock and found it held or unusable. */
    public KanbanException refusal() {
        return state == State.UNUSABLE
                ? new BoardUnusableException(
                        "lock_unusable",
                        "the dispatcher lock cannot be taken: " + problem,
                        "Waiting will not help: mend the path, or run as the board's owner.")
                : new ConflictException(
                        "lock_held",
                        holder() + " holds the dispatcher lock",
                        "End a dispatcher with `kanban stop`, or wait with `kanban dispatch --standby`.");
    }
}
