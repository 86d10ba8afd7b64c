package io.kanban.cli.commands;

import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Verb;
import io.kanban.cli.summary.Report;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "The counts; the failures at the root, with the end of their logs; what waits for a person; and the critical path, the chain of dependent tasks that ran longest.",
        footer = {"kanban report --batch nightly", "kanban report --json | jq '.failures[].task.id'"})
public final class ReportCommand extends Verb {
    @Option(
            names = "--batch",
            paramLabel = "BATCH",
            description = "Only this batch, archived tasks included. Default: all that are not archived.")
    private @Nullable String batch;

    @Override
    protected int run(Call call) {
        Report.of(call.board(), batch).print(call.out(), call.json());
        return Exit.OK;
    }
}
