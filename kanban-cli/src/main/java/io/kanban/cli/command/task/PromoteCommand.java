package io.kanban.cli.command.task;

import io.kanban.Task;
import io.kanban.Tasks;
import java.util.List;
import picocli.CommandLine.Command;

@Command(footer = {"kanban list --status triage", "kanban promote 7 8"})
public final class PromoteCommand extends MoveCommand {
    @Override
    List<Task> move(Tasks tasks, List<Long> ids) {
        return tasks.promote(ids);
    }
}
