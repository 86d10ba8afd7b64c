package io.kanban.internal.engine.context;

import io.kanban.Run;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.spi.RunOrigin;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A run as callers see it. It wraps the row without copying it, so the row must not be changed afterwards. */
final class RunView implements Run, RunOrigin {
    private final RunRow row;
    private final boolean canLapse;
    private final @Nullable String result;

    RunView(RunRow row, boolean canLapse, @Nullable String result) {
        this.row = row;
        this.canLapse = canLapse;
        this.result = result;
    }

    static OptionalInt optional(@Nullable Integer value) {
        return value == null ? OptionalInt.empty() : OptionalInt.of(value);
    }

    @Override
    public long id() {
        return row.id;
    }

    @Override
    public long taskId() {
        return row.taskId;
    }

    @Override
    public int number() {
        return row.number;
    }

    @Override
    public String worker() {
        return row.worker;
    }

    @Override
    public String host() {
        return row.host;
    }

    @Override
    public OptionalLong pid() {
        return row.pid == null ? OptionalLong.empty() : OptionalLong.of(row.pid);
    }

    @Override
    public Optional<String> outcome() {
        return Optional.ofNullable(row.outcome);
    }

    @Override
    public OptionalInt exitCode() {
        return optional(row.exitCode);
    }

    @Override
    public Optional<String> error() {
        return Optional.ofNullable(row.error);
    }

    @Override
    public Optional<String> result() {
        return Optional.ofNullable(result);
    }

    @Override
    public Instant startedAt() {
        return Instant.ofEpochMilli(row.startedAt);
    }

    @Override
    public Optional<Instant> endedAt() {
        return TaskView.instant(row.endedAt);
    }

    @Override
    public Optional<Instant> leaseExpiresAt() {
        return TaskView.instant(canLapse && row.isOpen() ? row.leaseExpiresAt : null);
    }

    @Override
    public boolean holding() {
        return row.holding;
    }

    @Override
    public boolean dispatched() {
        return row.dispatched;
    }

    @Override
    public boolean handled() {
        return !row.dispatched && row.claimer != null;
    }

    @Override
    public String toString() {
        return "run " + row.number + " of task " + row.taskId;
    }
}
