package io.kanban;

/** The token is no longer valid, because its run has ended or the task was cancelled. Stop working on the task. */
public final class ClaimLostException extends ConflictException {
    private static final long serialVersionUID = 1L;

    /** An error with the code {@code claim_lost}. */
    public ClaimLostException(String message) {
        super("claim_lost", message, "Stop working on this task: no result is accepted with this token.");
    }
}
