package io.kanban.cli.commands;

import io.kanban.ClaimRef;
import io.kanban.cli.Call;
import io.kanban.cli.Verb;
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
public final class BlockCommand extends Verb {
    @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = Authority.ID)
    private @Nullable String first;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "REASON",
            description = "The question, or what is in the way.")
    private @Nullable String second;

    @Mixin
    private Authority authority = new Authority();

    @Override
    protected int run(Call call) {
        Usage.TaskAndValue given = Usage.TaskAndValue.of(call, first, second, "REASON");
        ClaimRef claim = authority.over(call, given.id());
        return Changed.task(call, call.boardToWrite().claims().block(claim, given.value()));
    }
}
