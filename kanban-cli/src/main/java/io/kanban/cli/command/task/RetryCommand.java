package io.kanban.cli.command.task;

import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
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
        customSynopsis = {"kanban retry ID... [--force]", "kanban retry --failed [--batch BATCH] [--lane LANE]"},
        description =
                "They get all of their attempts back, and the tasks that were skipped because of them are restored.",
        footer = {"kanban retry 7", "kanban retry --failed --batch nightly", "kanban retry build --force"})
public final class RetryCommand extends Subcommand {
    @Parameters(arity = "0..*", paramLabel = "ID", description = "Ids or keys. All of the tasks change, or none.")
    private List<String> references = new ArrayList<>();

    @Option(names = "--failed", description = "Every failed task that is not archived.")
    private boolean failed;

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(
            names = "--force",
            description = "Rerun a done task too. Its dependants that have not started wait for it again.")
    private boolean force;

    @Override
    public int run(CommandContext call) {
        UsageChecks.notBoth("ids", !references.isEmpty(), "--failed", failed);
        if (!failed && references.isEmpty()) {
            throw UsageChecks.error("give the tasks' ids, or --failed");
        }
        if (!failed && filter.isSet()) {
            throw UsageChecks.error("--batch, --lane and --label go with --failed");
        }
        List<Long> ids = failed
                ? call.board()
                        .tasks()
                        .list(filter.ofExistingBatch(call)
                                .status(TaskStatus.FAILED)
                                .build())
                        .map(Task::id)
                        .toList()
                : call.ids(references);
        if (ids.isEmpty()) {
            call.notice("there is no failed task to retry");
            return ChangeNotice.tasks(call, List.of());
        }
        if (force) {
            ids.forEach(id -> OwnTask.refuse(call, id, "--force"));
        }
        Tasks tasks = call.boardToWrite().tasks();
        return ChangeNotice.tasks(call, force ? tasks.forceRetry(ids) : tasks.retry(ids));
    }
}
