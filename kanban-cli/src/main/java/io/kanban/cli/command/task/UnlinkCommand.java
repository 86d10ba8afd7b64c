package io.kanban.cli.command.task;

import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "A child that was skipped only because of that parent can run again.",
        footer = "kanban unlink build deploy")
public final class UnlinkCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "PARENT", description = "The task that went first.")
    private String parent = "";

    @Parameters(index = "1", paramLabel = "CHILD", description = "The task that no longer waits for it.")
    private String child = "";

    @Override
    public int run(CommandContext call) {
        long from = call.id(parent);
        long to = call.id(child);
        return ChangeNotice.task(call, call.boardToWrite().tasks().unlink(from, to));
    }
}
