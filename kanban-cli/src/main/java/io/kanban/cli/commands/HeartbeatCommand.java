package io.kanban.cli.commands;

import io.kanban.ClaimRef;
import io.kanban.Run;
import io.kanban.cli.Call;
import io.kanban.cli.Times;
import io.kanban.cli.Verb;
import io.kanban.cli.json.TaskJson;
import io.kanban.cli.time.Zone;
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
public final class HeartbeatCommand extends Verb {
    @Parameters(arity = "0..1", paramLabel = "ID", description = Authority.ID)
    private @Nullable String task;

    @Option(names = "--note", paramLabel = "TEXT", description = "Progress, to record in the history.")
    private @Nullable String note;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            description = "The length of this and later renewals. Default: as before.")
    private @Nullable Duration lease;

    @Mixin
    private Authority authority = new Authority();

    @Override
    protected int run(Call call) {
        ClaimRef claim = authority.over(call, task);
        Run run = call.boardToWrite().claims().heartbeat(claim, lease, note);
        return Changed.tell(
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
