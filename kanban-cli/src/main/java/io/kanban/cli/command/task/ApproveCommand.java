package io.kanban.cli.command.task;

import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It is then done, and its dependants can run. Nothing is merged: a worktree's branch stays as it is.",
        footer = {"kanban list --status review", "kanban approve 7"})
public final class ApproveCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Override
    public int run(CommandContext call) {
        long id = call.id(task);
        OwnTask.refuse(call, id, "approve");
        return ChangeNotice.task(call, call.boardToWrite().tasks().approve(id));
    }
}
