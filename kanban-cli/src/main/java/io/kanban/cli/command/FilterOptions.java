package io.kanban.cli.command;

import io.kanban.TaskQuery;
import io.kanban.cli.framework.CommandContext;
import io.kanban.internal.spi.Batches;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that narrow a command to some tasks. */
public final class FilterOptions {
    @Option(names = "--lane", paramLabel = "LANE", description = "Only this lane. Repeatable.")
    private List<String> lanes = new ArrayList<>();

    @Option(names = "--batch", paramLabel = "BATCH", description = "Only this batch.")
    private @Nullable String batch;

    @Option(
            names = "--label",
            paramLabel = "LABEL",
            description = "Only tasks with this label. Repeat it to need several.")
    private List<String> labels = new ArrayList<>();

    public FilterOptions() {}

    /** For a command that spells the options otherwise. */
    public FilterOptions(@Nullable String batch, List<String> lanes, List<String> labels) {
        this.batch = batch;
        this.lanes = lanes;
        this.labels = labels;
    }

    /** Fails unless the tasks are chosen in exactly one way: by id or by this filter. */
    public void requireOr(boolean hasIds) {
        UsageChecks.notBoth("ids", hasIds, "--batch, --lane and --label", isSet());
        if (!hasIds && !isSet()) {
            throw UsageChecks.error("ID is missing: name a task, or choose many with --batch, --lane or --label");
        }
    }

    public boolean isSet() {
        return batch != null || !lanes.isEmpty() || !labels.isEmpty();
    }

    public TaskQuery.Builder query() {
        TaskQuery.Builder query = TaskQuery.builder().batch(batch);
        lanes.forEach(query::lane);
        labels.forEach(query::label);
        return query;
    }

    /** Like {@link #query}, but fails on an unknown batch, so that a mistyped name is not taken for an empty batch. */
    public TaskQuery.Builder ofExistingBatch(CommandContext call) {
        TaskQuery.Builder query = query();
        if (batch != null) {
            Batches.require(call.board().tasks(), batch);
        }
        return query;
    }

    /** For a command to which a mistyped batch is no error, but would look like a batch without a match. */
    public static void noticeMissingBatch(CommandContext call, @Nullable String batch) {
        if (batch != null) {
            Batches.whyMissing(call.board().tasks(), batch).ifPresent(call::notice);
        }
    }
}
