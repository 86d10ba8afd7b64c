package io.kanban.cli.command.work;

import io.kanban.ClaimRef;
import io.kanban.Run;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.json.TaskJson;
import io.kanban.format.time.Times;
import io.kanban.format.time.Zone;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Exit 4 means that the claim is lost or the task cancelled: stop working on it. A worker under the dispatcher needs no heartbeat.",
        footer = {
            "kanban heartbeat 7 --token \"$token\" || exit",
            "kanban heartbeat --note '40 of 100 files' --lease 1h"
        })
public final class HeartbeatCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String task;

    @Option(names = "--note", paramLabel = "TEXT", description = "Progress, to record in the history.")
    private @Nullable String note;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            description = "The length of this and later renewals. Default: as before.")
    private @Nullable Duration lease;

    @Mixin
    private ClaimOptions claimOptions = new ClaimOptions();

    @Override
    public int run(CommandContext call) {
        ClaimRef claim = claimOptions.over(call, task);
        Run run = call.boardToWrite().claims().heartbeat(claim, lease, note);
        return ChangeNotice.tell(
                call,
                out -> TaskJson.run(out, run),
                () -> "Task " + run.taskId() + " is still claimed"
                        + run.leaseExpiresAt()
                                .map(end -> ", until "
                                        + Times.local(
                                                end, Zone.of(call.invocation().environment())))
                                .orElse(""));
    }
}
