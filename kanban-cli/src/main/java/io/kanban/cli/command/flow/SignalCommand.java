package io.kanban.cli.command.flow;

import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.FlowJson;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "The signal is stored with the task, so it may come before the task's `await`. The first of a name counts, and a repeat changes nothing and exits 0.",
        footer = {"kanban signal order-17 shipped --payload 1Z999AA1", "kanban signal 7 approved"})
public final class SignalCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "The signal.")
    private String name = "";

    @Option(names = "--payload", paramLabel = "TEXT", description = "What the task's `await` prints.")
    private @Nullable String payload;

    @Option(names = "--payload-file", paramLabel = "FILE", description = "The payload from a file; - is stdin.")
    private @Nullable String payloadFile;

    @Override
    public int run(CommandContext call) {
        String text = UsageChecks.textOrFile(call, "--payload", payload, payloadFile);
        long id = call.id(task);
        boolean first = call.boardToWrite().tasks().signal(id, name, text);
        if (call.json()) {
            call.out().json(out -> FlowJson.signalled(out, id, name, first));
        } else if (!first) {
            call.notice("task " + id + " has signal '" + name + "' already, and the first one counts");
        }
        return ExitCode.OK;
    }
}
