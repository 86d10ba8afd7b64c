package io.kanban.cli.command.view;

import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.WaitResult;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BoardJson;
import io.kanban.format.text.SafeText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = {"kanban wait ID... [--timeout DURATION]", "kanban wait --batch BATCH [--timeout DURATION]"},
        description =
                "It exits 0 when all are done, and 1 as soon as all have settled in another way: ended, or stuck behind a person.",
        footer = {
            "kanban wait \"$(kanban create -- make)\" && echo built",
            "kanban wait --batch nightly --timeout 2h || kanban report --batch nightly"
        })
public final class WaitCommand extends Subcommand {
    @Parameters(arity = "0..*", paramLabel = "ID", description = "Ids or keys.")
    private List<String> references = new ArrayList<>();

    @Option(
            names = "--batch",
            paramLabel = "BATCH",
            description = "Every task of this batch, those added meanwhile included.")
    private @Nullable String batch;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "Exit 124 after this long. Default: no limit.")
    private @Nullable Duration timeout;

    @Override
    public int run(CommandContext call) {
        UsageChecks.notBoth("ids", !references.isEmpty(), "--batch", batch != null);
        if (batch == null && references.isEmpty()) {
            throw UsageChecks.error("give the tasks' ids, or --batch");
        }
        TaskQuery.Builder awaited = TaskQuery.builder().batch(batch).includeArchived(true);
        TaskQuery query = (batch == null ? awaited.ids(call.ids(references)) : awaited).build();
        Tasks tasks = call.board().tasks();
        if (!call.json() && call.err().isTerminal()) {
            tasks.list(query.toBuilder().status(TaskStatus.READY).limit(1).build())
                    .map(task -> tasks.why(task.id()))
                    .filter(why ->
                            why.reason().equals("no_dispatcher") || why.reason().equals("lane_paused"))
                    .forEach(why -> call.notice("task " + why.task().id() + ": " + why.message()));
        }
        WaitResult result = tasks.await(query, timeout);
        if (call.json()) {
            call.out().json(out -> BoardJson.waitResult(out, result));
        } else if (!result.allDone() || call.err().isTerminal()) {
            call.err()
                    .line((result.timedOut() ? "Timed out waiting for " : "")
                            + SafeText.counts(result.counts(), call.err().style()));
        }
        return ExitCode.of(result);
    }
}
