package io.kanban;

import io.kanban.internal.text.Required;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Identifies a task to report on, and what entitles the caller to do so: a token, an override, or nothing. */
public final class ClaimRef {
    private final long taskId;
    private final @Nullable String token;
    private final boolean forced;

    private ClaimRef(long taskId, @Nullable String token, boolean forced) {
        this.taskId = taskId;
        this.token = token;
        this.forced = forced;
    }

    /** For the holder of a claim. The token must be that of the task's current run. */
    public static ClaimRef of(long taskId, String token) {
        Required.argument("token", token);
        return new ClaimRef(taskId, token, false);
    }

    /** For a person with no claim, who may block a task that is not running, or complete one that has no command. */
    public static ClaimRef withoutToken(long taskId) {
        return new ClaimRef(taskId, null, false);
    }

    /**
     * For an operator. It overrides any claim on the task, its verification and its review, and the event records that.
     */
    public static ClaimRef forced(long taskId) {
        return new ClaimRef(taskId, null, true);
    }

    /** The task. */
    public long taskId() {
        return taskId;
    }

    /** The claim's token. */
    public Optional<String> token() {
        return Optional.ofNullable(token);
    }

    /** Whether this is an operator's override. */
    public boolean isForced() {
        return forced;
    }

    @Override
    public String toString() {
        return "claim on task " + taskId;
    }
}
