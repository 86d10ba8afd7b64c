package io.kanban.cli.command;

import io.kanban.ClaimRef;
import io.kanban.InvalidInputException;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --task} and {@code --token} options of a command that acts for the current claim. */
public final class OwnClaimOptions {
    @Option(names = "--task", paramLabel = "ID", description = "The claimed task. Default: KANBAN_TASK.")
    private @Nullable String task;

    @Option(names = "--token", paramLabel = "TOKEN", description = "The claim's token. Default: KANBAN_TOKEN.")
    private @Nullable String token;

    public ClaimRef claim(CommandContext call) {
        if (task == null && OwnTask.reference(call) == null) {
            throw new InvalidInputException(
                    "usage",
                    "this acts for a task that is being worked on, and there is none",
                    "Run it in a task's command, or give --task and --token from `kanban claim`.");
        }
        long id = OwnTask.orGiven(call, task);
        String proof = token != null ? token : OwnTask.token(call, id);
        return proof == null ? ClaimRef.withoutToken(id) : ClaimRef.of(id, proof);
    }
}
