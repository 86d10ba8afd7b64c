package io.kanban.cli.commands;

import io.kanban.cli.Call;
import io.kanban.cli.Verb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "It runs again in the same workspace, with the reason in its context. This uses no attempt.",
        footer = "kanban request-changes 7 'The empty list is not handled.'")
public final class RequestChangesCommand extends Verb {
    @Parameters(index = "0", paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Parameters(index = "1", paramLabel = "REASON", description = "What to change.")
    private String reason = "";

    @Override
    protected int run(Call call) {
        long id = call.id(task);
        return Changed.task(call, call.boardToWrite().tasks().requestChanges(id, reason));
    }
}
