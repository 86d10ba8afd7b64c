package io.kanban.internal.engine.lanes;

import io.kanban.BackoffPolicies;
import io.kanban.LaneSettings;
import io.kanban.Rate;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Variables;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import io.kanban.internal.text.WorkspaceChecks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks and keeps the settings that a caller changes, to apply them under the lock. */
final class LaneEdits implements LaneSettings {
    private final List<Consumer<LaneRow>> edits = new ArrayList<>();

    void applyTo(LaneRow lane) {
        edits.forEach(edit -> edit.accept(lane));
    }

    @Override
    public LaneSettings limit(@Nullable Integer limit) {
        Integer checked = limit == null ? null : (int) Checks.atLeast("limit", limit, 0);
        return add(lane -> lane.limit = checked);
    }

    @Override
    public LaneSettings command(List<String> argv) {
        Required.argument("argv", argv);
        List<String> checked = Checks.command(argv);
        return add(lane -> lane.command = checked);
    }

    @Override
    public LaneSettings cwd(@Nullable Path directory) {
        return add(lane ->
                lane.cwd = directory == null ? null : directory.toAbsolutePath().toString());
    }

    @Override
    public LaneSettings mustReport(boolean mustReport) {
        return add(lane -> lane.mustReport = mustReport);
    }

    @Override
    public LaneSettings maxAttempts(@Nullable Integer maxAttempts) {
        Integer checked = maxAttempts == null ? null : (int) Checks.atLeast("max_attempts", maxAttempts, 1);
        return add(lane -> lane.maxAttempts = checked);
    }

    @Override
    public LaneSettings backoff(@Nullable Duration backoff) {
        Long millis =
                backoff == null ? null : Checks.notNegative("backoff", backoff).toMillis();
        return add(lane -> lane.backoffMillis = millis);
    }

    @Override
    public LaneSettings timeout(@Nullable Duration timeout) {
        Long millis =
                timeout == null ? null : Checks.positive("timeout", timeout).toMillis();
        return add(lane -> lane.timeoutMillis = millis);
    }

    @Override
    public LaneSettings lease(@Nullable Duration lease) {
        Long millis = lease == null ? null : Checks.positive("lease", lease).toMillis();
        return add(lane -> lane.leaseMillis = millis);
    }

    @Override
    public LaneSettings workspace(@Nullable String workspace) {
        if (workspace != null && Checks.workspace(workspace).startsWith(Definition.TASK_WORKTREE)) {
            throw Checks.invalid("a lane's workspace cannot name one task; use worktree:parents");
        }
        return add(lane -> lane.workspace = workspace);
    }

    @Override
    public LaneSettings setup(@Nullable String shellText) {
        String checked = shellText == null ? null : WorkspaceChecks.setup(shellText);
        return add(lane -> lane.setup = checked);
    }

    @Override
    public LaneSettings copy(List<String> paths) {
        Required.argument("paths", paths);
        List<String> checked = WorkspaceChecks.copy(paths);
        return add(lane -> lane.copy = checked);
    }

    @Override
    public LaneSettings commit(boolean commit) {
        return add(lane -> lane.commit = commit);
    }

    @Override
    public LaneSettings verify(@Nullable String shellText) {
        String checked = shellText == null ? null : Checks.someText("verify", shellText);
        return add(lane -> lane.verify = checked);
    }

    @Override
    public LaneSettings review(boolean review) {
        return add(lane -> lane.review = review);
    }

    @Override
    public LaneSettings env(String name, @Nullable String value) {
        Required.argument("name", name);
        Checks.envName(name);
        return add(lane -> {
            Variables variables = new Variables(lane.env);
            variables.set(name, value);
            lane.env = variables.toMap();
        });
    }

    @Override
    public LaneSettings noEnv() {
        return add(lane -> lane.env = Map.of());
    }

    @Override
    public LaneSettings rate(@Nullable Rate rate) {
        return add(lane -> lane.rate = rate);
    }

    @Override
    public LaneSettings maxBackoff(@Nullable Duration ceiling) {
        Long millis = ceiling == null
                ? null
                : Checks.notNegative("max_backoff", ceiling).toMillis();
        return add(lane -> lane.maxBackoffMillis = millis);
    }

    @Override
    public LaneSettings backoffPolicy(@Nullable String policy) {
        if (policy != null
                && !List.of(BackoffPolicies.EXPONENTIAL, BackoffPolicies.LINEAR, BackoffPolicies.FIXED)
                        .contains(policy)) {
            throw Checks.invalid("backoff_policy: '" + policy + "' must be exponential, linear or fixed");
        }
        return add(lane -> lane.backoffPolicy = policy);
    }

    private LaneSettings add(Consumer<LaneRow> edit) {
        edits.add(edit);
        return this;
    }
}
