package io.kanban;

/** The token is not the task's current one: the run was settled, or the task cancelled. Stop working on it. */
public final class ClaimLostException extends ConflictException {
    private static final long serialVersionUID = 1L;

    /** An error with the code {@code claim_lost}. */
    public ClaimLostException(String message) {
        super("claim_lost", message, "Stop working on this task: no result is accepted with this token.");
    }
}
