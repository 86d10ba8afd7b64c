package io.kanban.cli.command.task;

import io.kanban.Tasks;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "A link that would close a cycle is exit 4, and the cycle is printed.",
        footer = {"kanban link build deploy", "kanban link deploy clean-up --any"})
public final class LinkCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "PARENT", description = "The task that goes first.")
    private String parent = "";

    @Parameters(index = "1", paramLabel = "CHILD", description = "The task that waits.")
    private String child = "";

    @Option(names = "--any", description = "The parent need only end, not succeed.")
    private boolean any;

    @Override
    public int run(CommandContext call) {
        long from = call.id(parent);
        long to = call.id(child);
        Tasks tasks = call.boardToWrite().tasks();
        return ChangeNotice.task(call, any ? tasks.linkAny(from, to) : tasks.link(from, to));
    }
}
