package io.kanban.internal.engine.context;

import io.kanban.Lane;
import io.kanban.Rate;
import io.kanban.TaskStatus;
import io.kanban.internal.model.LaneRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A lane as callers see it. */
public record LaneView(LaneRow row, Map<TaskStatus, Long> counts, int recentStarts, long readAt) implements Lane {
    @Override
    public String name() {
        return row.name;
    }

    @Override
    public OptionalInt limit() {
        return RunView.optional(row.limit);
    }

    @Override
    public boolean paused() {
        return row.paused || row.pausesAt(readAt);
    }

    @Override
    public Optional<Instant> pausedUntil() {
        return TaskView.instant(!row.paused && row.pausesAt(readAt) ? row.pausedUntil : null);
    }

    @Override
    public Optional<Rate> rate() {
        return Optional.ofNullable(row.rate);
    }

    @Override
    public Optional<Duration> maxBackoff() {
        return TaskView.duration(row.maxBackoffMillis);
    }

    @Override
    public Optional<String> backoffPolicy() {
        return Optional.ofNullable(row.backoffPolicy);
    }

    @Override
    public List<String> command() {
        return row.command;
    }

    @Override
    public Optional<String> cwd() {
        return Optional.ofNullable(row.cwd);
    }

    @Override
    public boolean mustReport() {
        return row.mustReport;
    }

    @Override
    public OptionalInt maxAttempts() {
        return RunView.optional(row.maxAttempts);
    }

    @Override
    public Optional<Duration> backoff() {
        return TaskView.duration(row.backoffMillis);
    }

    @Override
    public Optional<Duration> timeout() {
        return TaskView.duration(row.timeoutMillis);
    }

    @Override
    public Optional<Duration> lease() {
        return TaskView.duration(row.leaseMillis);
    }

    @Override
    public Optional<Instant> coolingUntil() {
        return TaskView.instant(row.coolsAt(readAt) ? row.coolingUntil : null);
    }

    @Override
    public Optional<String> workspace() {
        return Optional.ofNullable(row.workspace);
    }

    @Override
    public Optional<String> setup() {
        return Optional.ofNullable(row.setup);
    }

    @Override
    public List<String> copy() {
        return row.copy;
    }

    @Override
    public boolean commit() {
        return row.commit;
    }

    @Override
    public Optional<String> verify() {
        return Optional.ofNullable(row.verify);
    }

    @Override
    public boolean review() {
        return row.review;
    }

    @Override
    public Map<String, String> env() {
        return row.env;
    }

    @Override
    public String toString() {
        return "lane " + row.name;
    }
}
