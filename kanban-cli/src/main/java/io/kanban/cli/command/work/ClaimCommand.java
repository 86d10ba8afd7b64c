package io.kanban.cli.command.work;

import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.Failure;
import io.kanban.format.json.TaskJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It prints `ID TOKEN`. Without an id it takes the best ready task that has no command, and exits 3 if there is none. Report with the token, and send a heartbeat before the lease ends.",
        footer = {
            "while claim=$(kanban claim --lane images --wait 30s --pid $$); do",
            "    id=${claim% *} token=${claim#* }",
            "    if resize \"$id\"; then kanban complete \"$id\" --token \"$token\"",
            "    else kanban fail \"$id\" --token \"$token\"; fi",
            "done",
            "kanban claim 7 --lease 2h --json"
        })
public final class ClaimCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "ID",
            description = "Take this task, with or without a command; exit 4 if it cannot be claimed.")
    private @Nullable String task;

    @Option(
            names = "--lane",
            paramLabel = "LANE",
            description = "Take from this lane. Repeatable. Default: every lane.")
    private List<String> lanes = new ArrayList<>();

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "Take tasks of this type. Repeatable. Default: only tasks without a type.")
    private List<String> types = new ArrayList<>();

    @Option(names = "--wait", paramLabel = "DURATION", description = "Wait this long for a task.")
    private @Nullable Duration maxWait;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            description = "How long the claim lasts without a heartbeat. Default: the lane's, else 15m.")
    private @Nullable Duration lease;

    @Option(
            names = "--worker",
            paramLabel = "NAME",
            description = "The name to record on the run. Default: the user's.")
    private @Nullable String worker;

    @Option(
            names = "--pid",
            paramLabel = "PID",
            description = "This process's death frees the task before the lease ends.")
    private @Nullable Long pid;

    @Override
    public int run(CommandContext call) {
        if (maxWait != null || pid != null) {
            call.requireOwnProcess();
        }
        ClaimRequest request = request();
        Claim claim;
        if (task != null) {
            long id = call.id(task);
            claim = call.boardToWrite().claims().claimTask(id, request);
        } else {
            claim = call.boardToWrite().claims().claim(request).orElse(null);
        }
        if (claim == null) {
            String where = (types.isEmpty() ? "" : " of type " + String.join(", ", types))
                    + (lanes.isEmpty() ? "" : " in " + String.join(", ", lanes));
            return call.fail(
                    new Failure(ExitCode.NOTHING_TO_CLAIM, "nothing_to_claim", "nothing to claim" + where, null));
        }
        deliver(call, claim);
        return ExitCode.OK;
    }

    private ClaimRequest request() {
        ClaimRequest.Builder request = ClaimRequest.builder();
        lanes.forEach(request::lane);
        types.forEach(request::type);
        if (maxWait != null) {
            request.maxWait(maxWait);
        }
        if (lease != null) {
            request.lease(lease);
        }
        if (worker != null) {
            request.worker(worker);
        }
        if (pid != null) {
            request.pid(pid);
        }
        return request.build();
    }

    private static void deliver(CommandContext call, Claim claim) {
        try {
            if (call.json()) {
                call.out().json(out -> TaskJson.claim(out, claim));
            } else {
                call.out().line(claim.task().id() + " " + claim.token());
            }
            call.out().flush();
        } catch (Output.Lost lost) {
            // Nobody received the token. Release the task, or it would wait for the lease to lapse and lose an attempt.
            call.board().claims().release(claim.ref());
            throw lost;
        }
    }
}
