package io.kanban;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings to change in {@link Lanes#set}. Null, or an empty command, removes a setting. */
public interface LaneSettings {
    /** The most tasks that may run at once. */
    LaneSettings limit(@Nullable Integer limit);

    /** The command for tasks that have none of their own. */
    LaneSettings command(List<String> argv);

    /** The working directory for tasks that have none of their own. */
    LaneSettings cwd(@Nullable Path directory);

    /** Whether a dispatched worker that exits 0 without reporting has failed. */
    LaneSettings mustReport(boolean mustReport);

    /** The default number of attempts. */
    LaneSettings maxAttempts(@Nullable Integer maxAttempts);

    /** The default back-off. */
    LaneSettings backoff(@Nullable Duration backoff);

    /** The default timeout. */
    LaneSettings timeout(@Nullable Duration timeout);

    /** The default lease. */
    LaneSettings lease(@Nullable Duration lease);
}
