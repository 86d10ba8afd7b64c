package io.kanban.cli.command.work;

import io.kanban.ClaimRef;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "kanban block [ID] REASON [OPTIONS]",
        description = "It uses no attempt, and stays blocked until `kanban unblock`. A running task needs its token.",
        footer = {
            "kanban block 7 'Which region should this go to?'",
            "kanban block 'The API key has expired'    # in a worker"
        })
public final class BlockCommand extends Subcommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String first;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "REASON",
            description = "The question, or what is in the way.")
    private @Nullable String second;

    @Mixin
    private ClaimOptions claimOptions = new ClaimOptions();

    @Override
    public int run(CommandContext call) {
        UsageChecks.TaskAndValue given = UsageChecks.TaskAndValue.of(call, first, second, "REASON");
        ClaimRef claim = claimOptions.over(call, given.id());
        return ChangeNotice.task(call, call.boardToWrite().claims().block(claim, given.value()));
    }
}
