package io.kanban.cli.commands;

import io.kanban.ClaimRef;
import io.kanban.cli.Call;
import io.kanban.cli.OwnTask;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The right by which a command reports on a task. */
final class Authority {
    static final String ID = "The task's id or key. Default: KANBAN_TASK.";

    @Option(names = "--token", paramLabel = "TOKEN", description = "The claim's token. Default: KANBAN_TOKEN.")
    private @Nullable String token;

    @Option(names = "--force", description = "Act as an operator, without the token. The history records it.")
    private boolean force;

    ClaimRef over(Call call, @Nullable String task) {
        return over(call, OwnTask.orGiven(call, task));
    }

    ClaimRef over(Call call, long id) {
        if (force) {
            OwnTask.refuse(call, id, "--force");
            Usage.notBoth("--token", token != null, "--force", true);
            return ClaimRef.forced(id);
        }
        String proof = token != null ? token : OwnTask.token(call, id);
        return proof == null ? ClaimRef.withoutToken(id) : ClaimRef.of(id, proof);
    }
}
