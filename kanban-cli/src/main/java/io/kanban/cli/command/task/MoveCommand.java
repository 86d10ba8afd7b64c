package io.kanban.cli.command.task;

import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command that moves several tasks, all or none. */
abstract class MoveCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "ID", description = "Ids or keys. All of the tasks change, or none.")
    private List<String> references = new ArrayList<>();

    abstract List<Task> move(Tasks tasks, List<Long> ids);

    @Override
    public int run(CommandContext call) {
        List<Long> ids = call.ids(references);
        return ChangeNotice.tasks(call, move(call.boardToWrite().tasks(), ids));
    }
}
