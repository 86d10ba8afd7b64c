package io.kanban.cli.command.task;

import io.kanban.Task;
import io.kanban.Tasks;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(footer = {"kanban unblock 7 --comment 'Use eu-west-1.'", "kanban unblock 7 8 9"})
public final class UnblockCommand extends MoveCommand {
    @Option(
            names = "--comment",
            paramLabel = "TEXT",
            description = "The answer. The next attempt sees it in its context.")
    private @Nullable String comment;

    @Override
    List<Task> move(Tasks tasks, List<Long> ids) {
        return tasks.unblock(ids, comment);
    }
}
