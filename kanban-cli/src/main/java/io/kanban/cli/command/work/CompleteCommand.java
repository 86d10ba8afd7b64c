package io.kanban.cli.command.work;

import io.kanban.ClaimRef;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "A running task needs its token, and repeating this with the same token is harmless. A ready or blocked task that has no command needs none: that is how a person moves a card to done.",
        footer = {
            "kanban complete 7 --token \"$token\" --result '312 rows'",
            "summarise | kanban complete --result-file -",
            "kanban complete release-notes"
        })
public final class CompleteCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String task;

    @Option(
            names = "--result",
            paramLabel = "TEXT",
            description = "The outcome, which dependants see in their context.")
    private @Nullable String result;

    @Option(names = "--result-file", paramLabel = "FILE", description = "The result from a file; - is stdin.")
    private @Nullable String resultFile;

    @Mixin
    private ClaimOptions claimOptions = new ClaimOptions();

    @Override
    public int run(CommandContext call) {
        ClaimRef claim = claimOptions.over(call, task);
        String text = UsageChecks.textOrFile(call, "--result", result, resultFile);
        return ChangeNotice.task(call, call.boardToWrite().claims().complete(claim, text));
    }
}
