package io.kanban.cli.command.admin;

import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.text.SafeText;
import picocli.CommandLine.Command;

@Command(
        description =
                "It is safe while the dispatcher and workers run. It is seldom needed: a search brings the index up"
                        + " to date, and replaces one that is missing or damaged.",
        footer = "kanban reindex")
public final class ReindexCommand extends Subcommand {
    @Override
    public int run(CommandContext call) {
        long tasks = call.board().maintenance().reindex();
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeNumberProperty("tasks", tasks)
                            .writeEndObject());
        } else {
            call.out().line("Indexed " + SafeText.count(tasks, "task") + ", and verified the index.");
        }
        return ExitCode.OK;
    }
}
