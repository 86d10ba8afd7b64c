package io.kanban.cli.care;

import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Text;
import picocli.CommandLine.Command;

@Command(
        description =
                "It is safe while the dispatcher and workers run. It is seldom needed: a search brings the index up"
                        + " to date, and replaces one that is missing or damaged.",
        footer = "kanban reindex")
public final class ReindexCommand extends Verb {
    @Override
    protected int run(Call call) {
        long tasks = call.board().maintenance().reindex();
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeNumberProperty("tasks", tasks)
                            .writeEndObject());
        } else {
            call.out().line("Indexed " + Text.count(tasks, "task") + ", and verified the index.");
        }
        return Exit.OK;
    }
}
