package io.kanban.format;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.NotFoundException;
import io.kanban.OutcomeUnknownException;
import io.kanban.TryLaterException;
import io.kanban.WaitResult;

/** The exit codes. */
public final class ExitCode {
    public static final int OK = 0;
    /** The awaited work did not all succeed, or a check found a problem. */
    public static final int NOT_ALL_WELL = 1;

    public static final int USAGE = 2;
    public static final int NOTHING_TO_CLAIM = 3;
    public static final int CONFLICT = 4;
    public static final int NOT_FOUND = 5;
    public static final int DAMAGED = 6;
    public static final int UNUSABLE = 7;
    public static final int BUG = 70;
    public static final int OUTCOME_UNKNOWN = 74;
    public static final int TRY_LATER = 75;
    public static final int TIMED_OUT = 124;

    private ExitCode() {}

    /** The code for an error. */
    public static int of(Throwable error) {
        if (error instanceof InvalidInputException) {
            return USAGE;
        } else if (error instanceof ConflictException) {
            return CONFLICT;
        } else if (error instanceof NotFoundException) {
            return NOT_FOUND;
        } else if (error instanceof BoardDamagedException) {
            return DAMAGED;
        } else if (error instanceof BoardUnusableException) {
            return UNUSABLE;
        } else if (error instanceof OutcomeUnknownException) {
            return OUTCOME_UNKNOWN;
        } else if (error instanceof TryLaterException) {
            return TRY_LATER;
        }
        return BUG;
    }

    /** The code for a wait that has ended. */
    public static int of(WaitResult result) {
        return result.timedOut() ? TIMED_OUT : result.allDone() ? OK : NOT_ALL_WELL;
    }
}
