package io.kanban.internal.rules;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.LaneRow;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the setting that applies to a task: its own, else its lane's, else the default. */
public final class EffectiveSettings {
    private static final int DEFAULT_ATTEMPTS = 3;
    private static final long DEFAULT_BACKOFF_MILLIS = 1_000;
    private static final long DEFAULT_LEASE_MILLIS = 15 * 60_000;

    /** A resource that was never given a limit is exclusive, which is the safe reading of naming it. */
    public static final int DEFAULT_RESOURCE_LIMIT = 1;

    private EffectiveSettings() {}

    public static int maxAttempts(Definition task, LaneRow lane) {
        return first(task.maxAttempts, lane.maxAttempts, DEFAULT_ATTEMPTS);
    }

    public static long backoffMillis(Definition task, LaneRow lane) {
        return first(task.backoffMillis, lane.backoffMillis, DEFAULT_BACKOFF_MILLIS);
    }

    public static @Nullable Long timeoutMillis(Definition task, LaneRow lane) {
        return task.timeoutMillis != null ? task.timeoutMillis : lane.timeoutMillis;
    }

    public static long leaseMillis(@Nullable Long asked, LaneRow lane) {
        return first(asked, lane.leaseMillis, DEFAULT_LEASE_MILLIS);
    }

    public static List<String> command(Definition task, LaneRow lane) {
        return task.command.isEmpty() ? lane.command : task.command;
    }

    public static String directory(Definition task, LaneRow lane) {
        return first(task.cwd, lane.cwd, Objects.requireNonNullElse(task.createdFrom, "/"));
    }

    private static <T> T first(@Nullable T own, @Nullable T lanes, T fallback) {
        return own != null ? own : lanes != null ? lanes : fallback;
    }
}
