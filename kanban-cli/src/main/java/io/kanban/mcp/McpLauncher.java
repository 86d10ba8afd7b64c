package io.kanban.mcp;

import io.kanban.Board;
import io.kanban.format.field.TaskFields;
import org.jspecify.annotations.Nullable;

/**
 * What the server needs from the command that starts it. When the dispatcher started that command as a worker, the
 * worker's task is the server's "own task".
 */
public interface McpLauncher {
    Board board();

    /** A reader that takes relative paths and times from the command's directory, clock and time zone. */
    TaskFields taskFields();

    /** The id of the task that an id or a key names. */
    long id(String idOrKey);

    /** The id or key of the own task, or null if there is none. */
    @Nullable
    String ownTask();

    /** The token that the dispatcher gave for this task, or null if it gave none. */
    @Nullable
    String ownToken(long id);

    /** Throws if this is the own task, because a worker may not take this action on it. */
    void refuseOnOwnTask(long id, String action);
}
