package io.kanban.cli.commands;

import io.kanban.cli.Call;
import io.kanban.cli.Verb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "A child that was skipped only because of that parent can run again.",
        footer = "kanban unlink build deploy")
public final class UnlinkCommand extends Verb {
    @Parameters(index = "0", paramLabel = "PARENT", description = "The task that went first.")
    private String parent = "";

    @Parameters(index = "1", paramLabel = "CHILD", description = "The task that no longer waits for it.")
    private String child = "";

    @Override
    protected int run(Call call) {
        long from = call.id(parent);
        long to = call.id(child);
        return Changed.task(call, call.boardToWrite().tasks().unlink(from, to));
    }
}
