package io.kanban.cli.commands;

import io.kanban.ClaimRef;
import io.kanban.cli.Call;
import io.kanban.cli.Verb;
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
public final class CompleteCommand extends Verb {
    @Parameters(arity = "0..1", paramLabel = "ID", description = Authority.ID)
    private @Nullable String task;

    @Option(
            names = "--result",
            paramLabel = "TEXT",
            description = "The outcome, which dependants see in their context.")
    private @Nullable String result;

    @Option(names = "--result-file", paramLabel = "FILE", description = "The result from a file; - is stdin.")
    private @Nullable String resultFile;

    @Mixin
    private Authority authority = new Authority();

    @Override
    protected int run(Call call) {
        ClaimRef claim = authority.over(call, task);
        String text = Usage.textOrFile(call, "--result", result, resultFile);
        return Changed.task(call, call.boardToWrite().claims().complete(claim, text));
    }
}
