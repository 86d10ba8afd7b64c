package io.kanban.cli.command.task;

import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "It runs again in the same workspace, with the reason in its context. This uses no attempt.",
        footer = "kanban request-changes 7 'The empty list is not handled.'")
public final class RequestChangesCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Parameters(index = "1", paramLabel = "REASON", description = "What to change.")
    private String reason = "";

    @Override
    public int run(CommandContext call) {
        long id = call.id(task);
        return ChangeNotice.task(call, call.boardToWrite().tasks().requestChanges(id, reason));
    }
}
