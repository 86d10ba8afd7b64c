package io.kanban.cli.commands;

import io.kanban.cli.Call;
import io.kanban.cli.OwnTask;
import io.kanban.cli.Verb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It is then done, and its dependants can run. Nothing is merged: a worktree's branch stays as it is.",
        footer = {"kanban list --status review", "kanban approve 7"})
public final class ApproveCommand extends Verb {
    @Parameters(paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Override
    protected int run(Call call) {
        long id = call.id(task);
        OwnTask.refuse(call, id, "approve");
        return Changed.task(call, call.boardToWrite().tasks().approve(id));
    }
}
