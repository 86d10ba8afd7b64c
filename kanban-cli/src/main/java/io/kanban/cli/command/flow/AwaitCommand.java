package io.kanban.cli.command.flow;

import io.kanban.ClaimRef;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.cli.command.OwnClaimOptions;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Launcher;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.field.WaitFields;
import io.kanban.format.json.FlowJson;
import io.kanban.format.text.SafeText;
import io.kanban.internal.process.ProcessTree;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        customSynopsis = "kanban await --subtasks | --signal NAME | --for DURATION [--name NAME] [--timeout DURATION]",
        description = {
            "If the wait is over it returns at once: 0, with a signal's payload on stdout; 1 if the subtasks have ended and some did not succeed; 124 if the timeout came first. A later run gets the same answer.",
            "Otherwise the task is suspended, using no attempt and no slot, and its command starts again from the top when the wait is over. The dispatcher ends the worker, so this does not return; under any other claim it exits 3. Put work that must not be repeated in `kanban step`."
        },
        footer = {
            "kanban await --subtasks && kanban result --subtasks",
            "tracking=$(kanban await --signal shipped --timeout 7d)",
            "kanban await --for 2h"
        })
public final class AwaitCommand extends Subcommand {
    private static final int SUSPENDED = ExitCode.NOTHING_TO_CLAIM;

    @Option(names = "--subtasks", description = "Until every subtask has ended.")
    private boolean subtasks;

    @Option(names = "--signal", paramLabel = "NAME", description = "Until `kanban signal` has sent this.")
    private @Nullable String signal;

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            description = "Until this long after the first run that got here.")
    private @Nullable Duration delay;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description =
                    "What later runs know this wait by. Default: its place among the run's waits for the same thing.")
    private @Nullable String name;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "Give up this long after the first run that got here. Default: never.")
    private @Nullable Duration timeout;

    @Mixin
    private OwnClaimOptions claimOptions = new OwnClaimOptions();

    @Override
    public int run(CommandContext call) throws InterruptedException {
        Wait wait = WaitFields.of(subtasks, signal, delay, name, timeout)
                .orElseThrow(() -> UsageChecks.error("give one of --subtasks, --signal and --for"));
        ClaimRef claim = claimOptions.claim(call);
        WaitAnswer answer = call.boardToWrite().claims().await(claim, wait);
        if (answer.isPending() && isDispatchedWorker(call, claim)) {
            // Returning would let the script go on as if the wait had failed.
            call.launcher().ifPresent(Launcher::hold);
            call.releaseBoard();
            Thread.currentThread().join();
        }
        if (call.json()) {
            call.out().json(out -> FlowJson.answer(out, answer));
        } else if (answer.succeeded()) {
            answer.payload()
                    .ifPresent(text -> call.out().print(call.out().isTerminal() ? SafeText.block(text) + "\n" : text));
        } else {
            call.notice(
                    answer.isPending()
                            ? "task " + claim.taskId() + " is suspended, and this claim has ended"
                            : answer.timedOut()
                                    ? "the wait has timed out"
                                    : "not every subtask succeeded: `kanban result --subtasks --json` lists them, and `kanban retry ID --downstream` reruns one and then this task");
        }
        if (answer.isPending()) {
            return SUSPENDED;
        }
        return answer.timedOut() ? ExitCode.TIMED_OUT : answer.succeeded() ? ExitCode.OK : ExitCode.NOT_ALL_WELL;
    }

    /** Whether this process bears the mark by which the dispatcher will find it and end it. */
    private static boolean isDispatchedWorker(CommandContext call, ClaimRef claim) {
        return ProcessTree.markOf(claim.token().orElseThrow())
                .equals(call.invocation().variable(ProcessTree.MARK_VARIABLE));
    }
}
