package io.kanban.internal.engine.review;

import io.kanban.Merge;
import io.kanban.TaskStatus;
import io.kanban.internal.model.MergeRow;
import java.time.Instant;
import java.util.Optional;

/** A merge as callers see it. A queued one takes its state from its task's status. */
record MergeView(MergeRow row, TaskStatus status) implements Merge {
    @Override
    public long taskId() {
        return row.taskId();
    }

    @Override
    public String state() {
        if (row.isQueued() && status == TaskStatus.RUNNING) {
            return "merging";
        }
        return row.isQueued() && status == TaskStatus.BLOCKED ? "blocked" : row.state();
    }

    @Override
    public String target() {
        return row.target();
    }

    @Override
    public String commit() {
        return row.approved();
    }

    @Override
    public boolean squash() {
        return row.squash();
    }

    @Override
    public Instant approvedAt() {
        return Instant.ofEpochMilli(row.approvedAt());
    }

    @Override
    public Optional<String> landed() {
        return Optional.ofNullable(row.landed());
    }
}
