package io.kanban.cli.commands;

import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.cli.Call;
import io.kanban.cli.Verb;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command that moves several tasks, all or none. */
abstract class MoveCommand extends Verb {
    @Parameters(arity = "1..*", paramLabel = "ID", description = "Ids or keys. All of the tasks change, or none.")
    private List<String> references = new ArrayList<>();

    abstract List<Task> move(Tasks tasks, List<Long> ids);

    /** Tells of the move, and returns the exit code. */
    int conclude(Call call, List<Task> moved) throws InterruptedException {
        return Changed.tasks(call, moved);
    }

    @Override
    protected int run(Call call) throws InterruptedException {
        List<Long> ids = call.ids(references);
        return conclude(call, move(call.boardToWrite().tasks(), ids));
    }
}
