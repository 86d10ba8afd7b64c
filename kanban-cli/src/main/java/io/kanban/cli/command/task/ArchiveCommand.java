package io.kanban.cli.command.task;

import io.kanban.TaskQuery;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        customSynopsis = {"kanban archive ID...", "kanban archive [--batch BATCH] [--lane LANE] [--label LABEL]"},
        description =
                "No outcome changes. `list --archived` still shows them, and `retry` brings one back. With a filter, it archives the matches that have ended, and says how many.",
        footer = {
            "kanban archive 7 8",
            "kanban archive --batch nightly",
            "kanban list --status done --ids | xargs -r kanban archive"
        })
public final class ArchiveCommand extends Subcommand {
    @Mixin
    private TaskChoice choice = new TaskChoice();

    @Override
    public int run(CommandContext call) {
        Optional<TaskQuery> filter = choice.filter().map(call::fewOrOwnProcess);
        if (filter.isPresent()) {
            return ChangeNotice.many(
                    call,
                    call.boardToWrite().tasks().archiveAll(filter.get()),
                    "archived",
                    "only a task that has ended can be archived");
        }
        List<Long> ids = choice.ids(call);
        return ChangeNotice.tasks(call, call.boardToWrite().tasks().archive(ids));
    }
}
