package io.kanban.cli.command.task;

import io.kanban.Approval;
import io.kanban.Task;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ReviewBackend;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "A task is then done, and its dependants can run. A worktree's branch stays as it is, unless you add --merge.",
            "With --merge, the dispatcher merges each task with its target's tip, one at a time, runs its --verify on the result, and only then moves the target. A conflict or a failed check sends the task back to its worker."
        },
        footer = {"kanban list --status review", "kanban approve 7", "kanban approve 7 8 9 --merge --squash"})
public final class ApproveCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "ID", description = "Ids or keys. All of the tasks are approved, or none.")
    private List<String> references = new ArrayList<>();

    @Option(
            names = "--merge",
            description = "Put the commit that you saw in the merge queue. The task is done once it has landed.")
    private boolean merge;

    @Option(names = "--squash", description = "With --merge: land each task as one ordinary commit.")
    private boolean squash;

    @Option(
            names = "--into",
            paramLabel = "BRANCH",
            description = "With --merge: the target. Default: the branch that the work started from.")
    private @Nullable String into;

    @Option(names = "--comment", paramLabel = "TEXT", description = "A comment to add to each task.")
    private @Nullable String comment;

    @Override
    public int run(CommandContext call) {
        if (!merge && (squash || into != null)) {
            throw UsageChecks.error((squash ? "--squash" : "--into") + " needs --merge");
        }
        if (merge) {
            // Git gets the caller's variables.
            call.requireOwnProcess();
        }
        Approval approval = (merge ? Approval.withMerge() : Approval.withoutMerge())
                .squash(squash)
                .into(into)
                .comment(comment);
        List<Long> ids = call.ids(references);
        ids.forEach(id -> OwnTask.refuse(call, id, "approve"));
        ReviewBackend reviews = BoardInternals.of(call.boardToWrite())
                .reviewBackend()
                .withEnvironment(call.invocation().environment());
        List<Task> approved = reviews.approve(ids, approval);
        if (merge) {
            for (long id : ids) {
                reviews.recordedWorktree(id)
                        .filter(worktree -> !worktree.uncommitted().isEmpty())
                        .ifPresent(worktree -> call.notice("only commits are merged, and task " + id
                                + " left these uncommitted: " + String.join(", ", worktree.uncommitted())));
            }
            if (call.board().stats().dispatchers().isEmpty() && call.err().isTerminal()) {
                call.notice("a dispatcher does the merging, and none is running: start `kanban dispatch`");
            }
        }
        return references.size() == 1 ? ChangeNotice.task(call, approved.get(0)) : ChangeNotice.tasks(call, approved);
    }
}
