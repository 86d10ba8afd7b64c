package io.kanban.cli.command.view;

import io.kanban.cli.command.ReportPage;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "The counts; the failures at the root, with the end of their logs; what waits for a person; and the critical path, the chain of dependent tasks that ran longest.",
        footer = {"kanban report --batch nightly", "kanban report --json | jq '.failures[].task.id'"})
public final class ReportCommand extends Subcommand {
    @Option(
            names = "--batch",
            paramLabel = "BATCH",
            description = "Only this batch, archived tasks included. Default: all that are not archived.")
    private @Nullable String batch;

    @Override
    public int run(CommandContext call) {
        ReportPage.print(call, batch);
        return ExitCode.OK;
    }
}
