package io.kanban.cli.command.view;

import io.kanban.TaskQuery;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.internal.text.Checks;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "An arrow runs from a parent to the task that waits for it, and is dashed for --after-any. A dotted one leads to a subtask. Parents outside the filter are drawn too.",
        footer = {"kanban graph --batch nightly | dot -Tsvg > nightly.svg", "kanban graph --format mermaid"})
public final class GraphCommand extends Subcommand {
    @Option(names = "--format", paramLabel = "FORMAT", description = "dot (the default) or mermaid.")
    private String format = "dot";

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(names = "--archived", description = "Include archived tasks.")
    private boolean archived;

    @Override
    public int run(CommandContext call) {
        if (!format.equals("dot") && !format.equals("mermaid")) {
            throw Checks.invalid("--format: '" + format + "' must be dot or mermaid");
        }
        TaskQuery query = filter.ofExistingBatch(call).includeArchived(archived).build();
        TaskGraph graph = new TaskGraph(call.board().tasks(), query);
        if (call.json()) {
            call.out().json(graph::json);
        } else if (format.equals("dot")) {
            graph.dot(call.out());
        } else {
            graph.mermaid(call.out());
        }
        return ExitCode.OK;
    }
}
