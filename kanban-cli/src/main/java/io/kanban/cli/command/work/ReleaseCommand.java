package io.kanban.cli.command.work;

import io.kanban.ClaimRef;
import io.kanban.Claims;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.Releases;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "After 100 such returns in a row the task is blocked, for a person to look at.",
        footer = {
            "kanban release 7 --token \"$token\"",
            "kanban release --for 10m",
            "kanban release --for 30s --pause-lane"
        })
public final class ReleaseCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String task;

    @Option(names = "--for", paramLabel = "DURATION", description = "Let it run again only after this long.")
    private @Nullable Duration delay;

    @Option(names = "--pause-lane", description = "With --for: start no task of its lane for that long.")
    private boolean pauseLane;

    @Mixin
    private ClaimOptions claimOptions = new ClaimOptions();

    @Override
    public int run(CommandContext call) {
        if (pauseLane && delay == null) {
            throw UsageChecks.error("--pause-lane needs --for");
        }
        ClaimRef claim = claimOptions.over(call, task);
        Claims claims = call.boardToWrite().claims();
        return ChangeNotice.task(call, Releases.release(claims, claim, delay, pauseLane));
    }
}
