package io.kanban;

import java.util.List;
import java.util.Locale;

/** Where a task stands. The set of statuses never grows. */
public enum TaskStatus {
    /** An idea; it never runs until promoted. */
    TRIAGE,
    /** Waits for a parent, a start time or a back-off. */
    TODO,
    /** Can be claimed. */
    READY,
    /** Has one open run. */
    RUNNING,
    /** Finished, and waits to be approved or sent back. */
    REVIEW,
    /** Needs a person. */
    BLOCKED,
    /** Succeeded. */
    DONE,
    /** Used up its attempts, or failed for good. */
    FAILED,
    /** A parent that it needs ended without success. */
    SKIPPED,
    /** Stopped by an operator. */
    CANCELLED;

    private static final List<TaskStatus> ALL = List.of(values());

    private final String text = name().toLowerCase(Locale.ROOT);

    /**
     * The status with this name, in any case.
     *
     * @throws InvalidInputException if there is none
     */
    public static TaskStatus parse(String name) {
        for (TaskStatus status : ALL) {
            if (status.text.equalsIgnoreCase(name)) {
                return status;
            }
        }
        throw new InvalidInputException("invalid_input", "'" + name + "' is not a status", "Use one of " + ALL + ".");
    }

    /** Whether the task has ended: done, failed, skipped or cancelled. */
    public boolean isFinal() {
        return this == DONE || this == FAILED || this == SKIPPED || this == CANCELLED;
    }

    /** The lower-case name, as the command line and JSON spell it. */
    @Override
    public String toString() {
        return text;
    }
}
