package io.kanban.cli.command.work;

import io.kanban.ClaimRef;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --token} and {@code --force} options, one of which entitles a command to report on a task. */
public final class ClaimOptions {
    public static final String ID = "The task's id or key. Default: KANBAN_TASK.";

    @Option(names = "--token", paramLabel = "TOKEN", description = "The claim's token. Default: KANBAN_TOKEN.")
    private @Nullable String token;

    @Option(names = "--force", description = "Act as an operator, without the token. The history records it.")
    private boolean force;

    ClaimRef over(CommandContext call, @Nullable String task) {
        return over(call, OwnTask.orGiven(call, task));
    }

    ClaimRef over(CommandContext call, long id) {
        if (force) {
            OwnTask.refuse(call, id, "--force");
            UsageChecks.notBoth("--token", token != null, "--force", true);
            return ClaimRef.forced(id);
        }
        String proof = token != null ? token : OwnTask.token(call, id);
        return proof == null ? ClaimRef.withoutToken(id) : ClaimRef.of(id, proof);
    }
}
