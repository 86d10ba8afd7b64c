package io.kanban.cli.command.task;

import io.kanban.Task;
import io.kanban.Tasks;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        description = "No outcome changes. `list --archived` still shows them, and `retry` brings one back.",
        footer = {"kanban archive 7 8", "kanban list --status done --ids | xargs -r kanban archive"})
public final class ArchiveCommand extends MoveCommand {
    @Override
    List<Task> move(Tasks tasks, List<Long> ids) {
        return tasks.archive(ids);
    }
}
