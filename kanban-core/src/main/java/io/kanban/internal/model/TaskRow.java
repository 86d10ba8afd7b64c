package io.kanban.internal.model;

import io.kanban.TaskStatus;
import io.kanban.internal.cron.FiringName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of the tasks table, whose columns the schema describes. Use it only in the transaction that read it. */
public final class TaskRow {
    public final long id;
    public Definition definition;
    public final FlowState flow = new FlowState();
    public long version = 1;
    public int attempts;
    public int runCount;
    public int freeReturns;
    public int parentCount;
    public int openParents;
    public int brokenParents;
    public @Nullable Long retryAt;
    public @Nullable Long readyAt;
    public boolean archived;
    public long createdAt;
    public long updatedAt;
    public @Nullable Long finishedAt;
    public @Nullable String workspaceHost;
    public @Nullable String lastError;
    public @Nullable String result;

    /** Whether the row was read as held in a {@link TaskGroup}. */
    public boolean storedAsHeld;

    /** What {@link #resourceQueues} gave when the row was last read or written. */
    public List<String> storedResourceQueues = List.of();

    private TaskStatus status;

    public TaskRow(long id, Definition definition, TaskStatus status) {
        this.id = id;
        this.definition = definition;
        this.status = status;
    }

    /** The stored status. */
    public TaskStatus status() {
        return status;
    }

    /**
     * The status that users see. A task whose start time or back-off has passed reads as ready, even before a write
     * stores that.
     */
    public TaskStatus statusAt(long now) {
        return status == TaskStatus.TODO && readyAt != null && readyAt <= now ? TaskStatus.READY : status;
    }

    /** Only the state machine calls this. */
    public void assignStatus(TaskStatus status) {
        this.status = status;
    }

    public String lane() {
        return definition.lane;
    }

    /**
     * The resources that it queues for: all that it names, while it is ready, is blocked, or waits for its start time
     * or the end of a back-off. A task that waits for other tasks is in no queue, because those may be behind it.
     * A schedule's queued firing is such a task, although it is stored with a start time.
     */
    public List<String> resourceQueues() {
        boolean waitsForTime = readyAt != null
                && readyAt != FiringName.QUEUED
                && (readyAt.equals(retryAt) || readyAt.equals(definition.notBefore));
        boolean queues = status == TaskStatus.READY
                || status == TaskStatus.BLOCKED
                || (status == TaskStatus.TODO && waitsForTime);
        return queues ? definition.resources : List.of();
    }
}
