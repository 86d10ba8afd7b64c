package io.kanban;

import java.util.Optional;

/** How a {@link Wait} stands. */
public interface WaitAnswer {
    /**
     * One of {@code pending}, {@code ok}, {@code failed} (the subtasks have ended, and not all succeeded) and
     * {@code timed_out}.
     */
    String state();

    /** Whether there is no answer yet. */
    boolean isPending();

    /** Whether the signal came, the time passed, or every subtask succeeded. */
    boolean succeeded();

    /** Whether the timeout came first. */
    boolean timedOut();

    /** The payload of the signal that answered it. */
    Optional<String> payload();
}
