package io.kanban.cli.command.limit;

import io.kanban.Resource;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BoardJson;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.TextTable;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "A task names its resources with --resource, and each run takes one slot of each, whatever its lane. A resource that was never set has one slot.",
        subcommands = {ResourceCommand.SetLimit.class, ResourceCommand.Listing.class},
        footer = {"kanban resource set gpu --limit 2", "kanban create --resource gpu -- ./train.sh"})
public final class ResourceCommand {
    @Command(
            name = "set",
            description = "Set how many runs may use a resource at once.",
            footer = "kanban resource set gpu --limit 2")
    static final class SetLimit extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The resource's name.")
        private String name = "";

        @Option(names = "--limit", paramLabel = "N", required = true, description = "The number of slots.")
        private int limit;

        @Override
        public int run(CommandContext call) {
            Resource resource = call.boardToWrite().lanes().setResource(name, limit);
            return ChangeNotice.tell(
                    call,
                    out -> BoardJson.resource(out, resource),
                    () -> "Resource " + SafeText.line(resource.name()) + " has "
                            + SafeText.count(resource.limit(), "slot"));
        }
    }

    @Command(
            name = "list",
            description = "List the resources that were set or are in use.",
            footer = "kanban resource list --json")
    static final class Listing extends Subcommand {
        @Override
        public int run(CommandContext call) {
            List<Resource> resources = call.board().lanes().resources();
            Output out = call.out();
            if (call.json()) {
                out.jsonArray(resources.stream(), BoardJson::resource);
            } else {
                TextTable table = new TextTable(out::line, out.style(), out.width(), "RESOURCE", "LIMIT", "IN USE");
                resources.forEach(resource -> table.row(resource.name(), resource.limit(), resource.inUse()));
                table.finish();
            }
            return ExitCode.OK;
        }
    }
}
