package io.kanban.internal.model;

import io.kanban.TaskStatus;
import org.jspecify.annotations.Nullable;

/** A stored task. It belongs to one transaction; the columns are described in the schema. */
public final class TaskRow {
    public final long id;
    public Definition definition;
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

    /** The status that users see: a wait for time that has passed is over, though no write has said so yet. */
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
}
