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

    /** The default workspace for tasks that have a command. */
    default LaneSettings workspace(@Nullable String workspace) {
        throw new UnsupportedOperationException("workspace");
    }

    /** The default shell text that runs once in a new workspace. */
    default LaneSettings setup(@Nullable String shellText) {
        throw new UnsupportedOperationException("setup");
    }

    /** The default paths to copy into a new workspace. */
    default LaneSettings copy(List<String> paths) {
        throw new UnsupportedOperationException("copy");
    }

    /** Whether what a worker left in its worktree is committed. */
    default LaneSettings commit(boolean commit) {
        throw new UnsupportedOperationException("commit");
    }

    /** The default verification for tasks that have a command. */
    default LaneSettings verify(@Nullable String shellText) {
        throw new UnsupportedOperationException("verify");
    }

    /** Whether every task is reviewed. */
    default LaneSettings review(boolean review) {
        throw new UnsupportedOperationException("review");
    }

    /** Sets a variable for dispatched workers; null removes it. A task's own overrides it. */
    default LaneSettings env(String name, @Nullable String value) {
        throw new UnsupportedOperationException("env");
    }

    /** Removes every variable. */
    default LaneSettings noEnv() {
        throw new UnsupportedOperationException("noEnv");
    }

    /** How many runs may start in a window. */
    default LaneSettings rate(@Nullable Rate rate) {
        throw new UnsupportedOperationException("rate");
    }

    /** The longest pause between two attempts; by default an hour, or the first pause if that is longer. */
    default LaneSettings maxBackoff(@Nullable Duration ceiling) {
        throw new UnsupportedOperationException("maxBackoff");
    }

    /** How the pause between attempts grows: one of the {@link BackoffPolicies}. */
    default LaneSettings backoffPolicy(@Nullable String policy) {
        throw new UnsupportedOperationException("backoffPolicy");
    }
}
