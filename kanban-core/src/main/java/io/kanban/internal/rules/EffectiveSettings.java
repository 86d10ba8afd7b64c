package io.kanban.internal.rules;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.LaneRow;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the setting that applies to a task: its own, else its lane's, else the default. */
public final class EffectiveSettings {
    private static final int DEFAULT_ATTEMPTS = 3;
    private static final long DEFAULT_BACKOFF_MILLIS = 1_000;
    private static final long DEFAULT_LEASE_MILLIS = 15 * 60_000;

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
        return task.command.isEmpty() && task.type == null ? lane.command : task.command;
    }

    public static String directory(Definition task, LaneRow lane) {
        return first(task.cwd, lane.cwd, Objects.requireNonNullElse(task.createdFrom, "/"));
    }

    public static @Nullable String workspace(Definition task, LaneRow lane) {
        return task.workspace != null || !isDispatched(task, lane) ? task.workspace : lane.workspace;
    }

    public static boolean hasWorktree(Definition task, LaneRow lane) {
        String workspace = workspace(task, lane);
        return workspace != null && workspace.startsWith("worktree");
    }

    /** A lane's setup prepares workspaces, so it is not run in the project's own directory. */
    public static @Nullable String setup(Definition task, LaneRow lane) {
        return task.setup != null || workspace(task, lane) == null ? task.setup : lane.setup;
    }

    public static List<String> copy(Definition task, LaneRow lane) {
        return !task.copy.isEmpty() || workspace(task, lane) == null ? task.copy : lane.copy;
    }

    public static boolean commit(Definition task, LaneRow lane) {
        return task.commit || (lane.commit && hasWorktree(task, lane));
    }

    public static @Nullable String verify(Definition task, LaneRow lane) {
        return task.verify != null || !isDispatched(task, lane) ? task.verify : lane.verify;
    }

    /** Whether the dispatcher must still commit or verify the work after the worker has succeeded. */
    public static boolean isFinishedByDispatcher(Definition task, LaneRow lane) {
        return verify(task, lane) != null || (commit(task, lane) && isDispatched(task, lane));
    }

    public static boolean review(Definition task, LaneRow lane) {
        return task.review || lane.review;
    }

    public static Map<String, String> env(Definition task, LaneRow lane) {
        if (lane.env.isEmpty()) {
            return task.env;
        }
        Map<String, String> both = new TreeMap<>(lane.env);
        both.putAll(task.env);
        return Collections.unmodifiableMap(both);
    }

    /** A lane's workspace and verification need a dispatcher, so they are not for the tasks that others claim. */
    private static boolean isDispatched(Definition task, LaneRow lane) {
        return !command(task, lane).isEmpty();
    }

    private static <T> T first(@Nullable T own, @Nullable T lanes, T fallback) {
        return own != null ? own : lanes != null ? lanes : fallback;
    }
}
