package io.kanban.cli.command.view;

import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.command.work.ClaimOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.SafeText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        footer = {
            "kanban show 7",
            "kanban show build --json | jq -r .result",
            "kanban show 7 --attachment change.patch | git apply"
        })
public final class ShowCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String reference;

    @Option(names = "--attachment", paramLabel = "NAME", description = "Print this attachment's content instead.")
    private @Nullable String attachment;

    @Override
    public int run(CommandContext call) throws IOException {
        UsageChecks.notBoth("--attachment", attachment != null, "--json", call.json());
        long id = OwnTask.orGiven(call, reference);
        Tasks tasks = call.board().tasks();
        Output out = call.out();
        if (attachment != null) {
            call.requireOwnProcess();
            byte[] content = tasks.attachmentContent(id, attachment);
            if (out.isTerminal()) {
                out.print(SafeText.block(new String(content, StandardCharsets.UTF_8)));
            } else {
                out.stream().write(content);
            }
        } else if (call.json()) {
            Task task = tasks.get(id);
            out.json(object -> TaskJson.detail(object, call.board(), task));
        } else {
            new TaskPage(call).print(tasks.why(id));
        }
        return ExitCode.OK;
    }
}
