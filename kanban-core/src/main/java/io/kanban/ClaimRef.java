package io.kanban;

import io.kanban.internal.text.Required;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names a task, and the right by which the caller reports on it. */
public final class ClaimRef {
    private final long taskId;
    private final @Nullable String token;
    private final boolean forced;

    private ClaimRef(long taskId, @Nullable String token, boolean forced) {
        this.taskId = taskId;
        this.token = token;
        this.forced = forced;
    }

    /** The holder of a claim. The token must be current. */
    public static ClaimRef of(long taskId, String token) {
        Required.argument("token", token);
        return new ClaimRef(taskId, token, false);
    }

    /** A person moving a card: good for blocking a task that is not running, or completing one that has no command. */
    public static ClaimRef withoutToken(long taskId) {
        return new ClaimRef(taskId, null, false);
    }

    /** An operator overriding whoever holds the task, its verification and its review. The event records it. */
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
