package io.kanban.internal.model;

import io.kanban.Rate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A lane's settings. Rows are cached and shared between threads, so change only a row that you have just created or
 * read yourself.
 */
public final class LaneRow {
    public final String name;
    public @Nullable Integer limit;
    public boolean paused;
    public boolean mustReport;
    public @Nullable Integer maxAttempts;
    public @Nullable Long backoffMillis;
    public @Nullable Long timeoutMillis;
    public @Nullable Long leaseMillis;
    public @Nullable Long coolingUntil;
    public @Nullable Long pausedUntil;
    public @Nullable Rate rate;
    public @Nullable Long maxBackoffMillis;
    public @Nullable String backoffPolicy;
    public @Nullable String cwd;
    public List<String> command = List.of();
    public @Nullable String workspace;
    public @Nullable String setup;
    public List<String> copy = List.of();
    public boolean commit;
    public @Nullable String verify;
    public boolean review;
    public Map<String, String> env = Map.of();

    public LaneRow(String name) {
        this.name = name;
    }

    /** Whether it is in a pause that ends by itself. */
    public boolean pausesAt(long now) {
        return pausedUntil != null && pausedUntil > now;
    }

    /** Whether it has any of the limits that format 2 added. */
    public boolean hasNewerLimits() {
        return pausedUntil != null || rate != null || maxBackoffMillis != null || backoffPolicy != null;
    }

    public boolean coolsAt(long now) {
        return coolingUntil != null && coolingUntil > now;
    }

    /** Whether it has any of the defaults that format 2 added. */
    public boolean hasWorkDefaults() {
        return workspace != null
                || setup != null
                || !copy.isEmpty()
                || commit
                || verify != null
                || review
                || !env.isEmpty();
    }
}
