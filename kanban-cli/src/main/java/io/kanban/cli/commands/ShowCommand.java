package io.kanban.cli.commands;

import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Output;
import io.kanban.cli.OwnTask;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Text;
import io.kanban.cli.json.TaskJson;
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
public final class ShowCommand extends Verb {
    @Parameters(arity = "0..1", paramLabel = "ID", description = Authority.ID)
    private @Nullable String reference;

    @Option(names = "--attachment", paramLabel = "NAME", description = "Print this attachment's content instead.")
    private @Nullable String attachment;

    @Override
    protected int run(Call call) throws IOException {
        Usage.notBoth("--attachment", attachment != null, "--json", call.json());
        long id = OwnTask.orGiven(call, reference);
        Tasks tasks = call.board().tasks();
        Output out = call.out();
        if (attachment != null) {
            byte[] content = tasks.attachmentContent(id, attachment);
            if (out.isTerminal()) {
                out.print(Text.block(new String(content, StandardCharsets.UTF_8)));
            } else {
                out.stream().write(content);
            }
        } else if (call.json()) {
            Task task = tasks.get(id);
            out.json(object -> TaskJson.detail(object, tasks, task));
        } else {
            new TaskPage(call).print(tasks.why(id));
        }
        return Exit.OK;
    }
}
