package io.kanban.cli.command.work;

import io.kanban.ClaimRef;
import io.kanban.Claims;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "The task runs again after its back-off if it has attempts left.",
        footer = {
            "kanban fail 7 --token \"$token\" --error 'connection refused'",
            "kanban fail --permanent --error 'the input is not a PNG'"
        })
public final class FailCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String task;

    @Option(
            names = "--error",
            paramLabel = "TEXT",
            description = "What went wrong. The next attempt sees it in its context.")
    private @Nullable String error;

    @Option(names = "--permanent", description = "Fail the task now, whatever attempts it has left.")
    private boolean permanent;

    @Mixin
    private ClaimOptions claimOptions = new ClaimOptions();

    @Override
    public int run(CommandContext call) {
        ClaimRef claim = claimOptions.over(call, task);
        Claims claims = call.boardToWrite().claims();
        return ChangeNotice.task(call, permanent ? claims.failPermanently(claim, error) : claims.fail(claim, error));
    }
}
