package io.kanban.cli.command.limit;

import io.kanban.Rate;
import io.kanban.Resource;
import io.kanban.ResourceSettings;
import io.kanban.cli.command.BuilderEdits;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BoardJson;
import io.kanban.format.text.LimitText;
import io.kanban.format.text.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "A task names its resources with --resource, and each run takes one slot of each, whatever its lane. A resource that was never set has one slot.",
        subcommands = {ResourceCommand.Change.class, ResourceCommand.Listing.class, ResourceCommand.Remove.class},
        footer = {"kanban resource set gpu --limit 2", "kanban create --resource gpu -- ./train.sh"})
public final class ResourceCommand {
    private static int tell(CommandContext call, Resource resource, String state) {
        return ChangeNotice.tell(
                call,
                out -> BoardJson.resource(out, resource),
                () -> (resource.prefix() ? "Each resource that starts with " : "Resource ")
                        + SafeText.line(resource.name()) + " " + state);
    }

    @Command(
            name = "set",
            description = {
                "Set how many runs may use a resource at once, how often they may start, and in what order.",
                "Only the settings that are given change. Where several names or prefixes match a resource, only the longest counts."
            },
            footer = {
                "kanban resource set gpu --limit 2",
                "kanban resource set api --limit 10 --rate 100/m",
                "kanban resource set customer: --prefix --ordered"
            })
    static final class Change extends Subcommand {
        private static final String SETTINGS = "limit, rate, prefix or ordered";

        @Parameters(paramLabel = "NAME", description = "The resource's name, or with --prefix the start of names.")
        private String name = "";

        @Option(names = "--limit", paramLabel = "N", description = "The number of slots. Default: 1.")
        private @Nullable Integer limit;

        @Option(
                names = "--rate",
                paramLabel = "N/PERIOD",
                description = "The most runs that start in any such period, like 5/s or 100/10m.")
        private @Nullable String rate;

        @Option(
                names = "--prefix",
                description = "Give the settings to each resource whose name starts with NAME, separately.")
        private boolean prefix;

        @Option(
                names = "--ordered",
                description = "Start its tasks in id order. One that backs off holds back the rest.")
        private boolean ordered;

        @Option(names = "--unset", paramLabel = "SETTING", description = "Clear " + SETTINGS + ". Repeatable.")
        private List<String> unset = new ArrayList<>();

        @Override
        public int run(CommandContext call) {
            BuilderEdits<ResourceSettings> steps = new BuilderEdits<>();
            unset.forEach(setting -> steps.list().add(clearing(setting)));
            steps.ifGiven(limit, ResourceSettings::limit);
            steps.ifGiven(rate == null ? null : Rate.parse(rate), ResourceSettings::rate);
            steps.ifGiven(prefix ? Boolean.TRUE : null, ResourceSettings::prefix);
            steps.ifGiven(ordered ? Boolean.TRUE : null, ResourceSettings::ordered);
            if (steps.list().isEmpty()) {
                throw UsageChecks.error("give --limit, --rate, --prefix, --ordered or --unset");
            }
            Resource resource = call.boardToWrite()
                    .lanes()
                    .setResource(name, settings -> steps.list().forEach(step -> step.accept(settings)));
            int exit = tell(
                    call,
                    resource,
                    "has " + SafeText.count(resource.limit(), "slot")
                            + resource.rate()
                                    .map(set -> " and a rate of " + set)
                                    .orElse("")
                            + (resource.ordered() ? ", and is ordered" : ""));
            if (rate != null && limit == null && resource.limit() == 1 && !resource.ordered()) {
                call.notice("with one slot its runs also wait for one another; --limit N lets them overlap");
            }
            return exit;
        }

        private static Consumer<ResourceSettings> clearing(String setting) {
            return switch (setting) {
                case "limit" -> resource -> resource.limit(1);
                case "rate" -> resource -> resource.rate(null);
                case "prefix" -> resource -> resource.prefix(false);
                case "ordered" -> resource -> resource.ordered(false);
                default -> throw UsageChecks.error("--unset: '" + setting + "' must be " + SETTINGS);
            };
        }
    }

    @Command(
            name = "list",
            description = "List the resources that were set or are in use, and the 100 with the longest queues.",
            footer = "kanban resource list --json")
    static final class Listing extends Subcommand {
        @Override
        public int run(CommandContext call) {
            List<Resource> resources = call.board().lanes().resources();
            Output out = call.out();
            if (call.json()) {
                out.jsonArray(resources.stream(), BoardJson::resource);
            } else {
                LimitText.printResources(resources, out::line, out.style(), out.width());
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "rm",
            description = "Remove the settings of a resource or a prefix. Its tasks keep the name.",
            footer = "kanban resource rm customer:7")
    static final class Remove extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The name that was set.")
        private String name = "";

        @Override
        public int run(CommandContext call) {
            return tell(call, call.boardToWrite().lanes().removeResource(name), "has lost its settings");
        }
    }
}
