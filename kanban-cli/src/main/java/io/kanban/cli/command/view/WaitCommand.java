package io.kanban.cli.command.view;

import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.WaitResult;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BoardJson;
import io.kanban.format.text.SafeText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = {
            "kanban wait ID... [--timeout DURATION]",
            "kanban wait [--batch BATCH] [--lane LANE] [--label LABEL] [--timeout DURATION]"
        },
        description =
                "It exits 0 when all are done, and 1 as soon as all have settled in another way: ended, or stuck behind a person. A filter also matches archived tasks, and those that are added meanwhile.",
        footer = {
            "kanban wait \"$(kanban create -- make)\" && echo built",
            "kanban wait --batch nightly --timeout 2h || kanban report --batch nightly"
        })
public final class WaitCommand extends Subcommand {
    @Parameters(arity = "0..*", paramLabel = "ID", description = "Ids or keys.")
    private List<String> references = new ArrayList<>();

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(names = "--timeout", paramLabel = "DURATION", description = "Exit 124 after this long. Default: no limit.")
    private @Nullable Duration timeout;

    @Override
    public int run(CommandContext call) {
        filter.requireOr(!references.isEmpty());
        TaskQuery.Builder awaited = filter.query().includeArchived(true);
        TaskQuery query = (filter.isSet() ? awaited : awaited.ids(call.ids(references))).build();
        Tasks tasks = call.board().tasks();
        if (!call.json() && call.err().isTerminal()) {
            tasks.list(query.toBuilder().status(TaskStatus.READY).limit(1).build())
                    .map(task -> tasks.why(task.id()))
                    .filter(why ->
                            why.reason().equals("no_dispatcher") || why.reason().equals("lane_paused"))
                    .forEach(why -> call.notice("task " + why.task().id() + ": " + why.message()));
        }
        Supplier<WaitResult> wait = () -> tasks.await(query, timeLeft(call));
        WaitResult result =
                call.launcher().map(launcher -> launcher.whileWaiting(wait)).orElseGet(wait);
        if (result.counts().values().stream().allMatch(count -> count == 0)) {
            call.notice("no task matches, so there was nothing to wait for");
        }
        if (call.json()) {
            call.out().json(out -> BoardJson.waitResult(out, result));
        } else if (!result.allDone() || call.err().isTerminal()) {
            call.err()
                    .line((result.timedOut() ? "Timed out waiting for " : "")
                            + SafeText.counts(result.counts(), call.err().style()));
        }
        return ExitCode.of(result);
    }

    /** The launcher says how many seconds it has waited already, with a dispatcher that has since gone. */
    private @Nullable Duration timeLeft(CommandContext call) {
        String waited = call.invocation().variable("KANBAN_LAUNCHER_WAITED");
        if (timeout == null || waited == null || !waited.matches("\\d{1,9}")) {
            return timeout;
        }
        Duration left = timeout.minusSeconds(Long.parseLong(waited));
        return left.isNegative() ? Duration.ZERO : left;
    }
}
