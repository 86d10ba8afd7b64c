package io.kanban.cli.command.task;

import io.kanban.BulkChange;
import io.kanban.RetryOptions;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = {
            "kanban retry ID... [--force] [--downstream] [--fresh]",
            "kanban retry [--failed] [--batch BATCH] [--lane LANE] [--label LABEL] [OPTIONS]"
        },
        description =
                "They get all of their attempts back, and the tasks that were skipped because of them are restored. With a filter, it retries the matches that are failed or cancelled, and says how many.",
        footer = {
            "kanban retry 7",
            "kanban retry --failed --batch nightly",
            "kanban retry build --force",
            "kanban retry nightly/extract --downstream"
        })
public final class RetryCommand extends Subcommand {
    @Parameters(arity = "0..*", paramLabel = "ID", description = "Ids or keys. All of the tasks change, or none.")
    private List<String> references = new ArrayList<>();

    @Option(
            names = "--failed",
            description = "Every failed task that is not archived, or with a filter every failed match.")
    private boolean failed;

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(
            names = "--force",
            description = "Rerun a done task too. Its dependants that have not started wait for it again.")
    private boolean force;

    @Option(
            names = "--downstream",
            description = "Also rerun everything that depends on them, done or not. A named task may be done too.")
    private boolean downstream;

    @Option(names = "--fresh", description = "Start from nothing: forget steps, signals, subtasks and the workspace.")
    private boolean fresh;

    @Override
    public int run(CommandContext call) {
        UsageChecks.notBoth("ids", !references.isEmpty(), "--failed", failed);
        UsageChecks.notBoth("ids", !references.isEmpty(), "--batch, --lane and --label", filter.isSet());
        if (references.isEmpty() && !failed && !filter.isSet()) {
            throw UsageChecks.error("give the tasks' ids, or --failed, or a filter such as --batch");
        }
        return references.isEmpty() ? retryMatches(call) : retryNamed(call);
    }

    private int retryNamed(CommandContext call) {
        List<Long> ids = call.ids(references);
        if (force || downstream) {
            ids.forEach(id -> OwnTask.refuse(call, id, force ? "--force" : "--downstream"));
        }
        return ChangeNotice.tasks(call, call.boardToWrite().tasks().retry(ids, options()));
    }

    private int retryMatches(CommandContext call) {
        TaskQuery.Builder matches = filter.ofExistingBatch(call);
        if (failed) {
            matches.status(TaskStatus.FAILED);
        }
        String own = force ? OwnTask.reference(call) : null;
        if (own != null) {
            call.board()
                    .tasks()
                    .list(matches.build().toBuilder().ids(List.of(call.id(own))).build())
                    .forEach(task -> OwnTask.refuse(call, task.id(), "--force"));
        }
        BulkChange change = call.boardToWrite().tasks().retryAll(call.fewOrOwnProcess(matches.build()), options());
        if (failed && change.changed() + change.refused() == 0) {
            call.notice("there is no failed task to retry");
        }
        return ChangeNotice.many(
                call,
                change,
                "retried",
                "a task cannot be retried with --downstream while one that depends on it is running");
    }

    private RetryOptions options() {
        RetryOptions options = force ? RetryOptions.none().force() : RetryOptions.none();
        options = downstream ? options.downstream() : options;
        return fresh ? options.fresh() : options;
    }
}
