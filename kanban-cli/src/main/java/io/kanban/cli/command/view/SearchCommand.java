package io.kanban.cli.command.view;

import io.kanban.SearchHit;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It lists the tasks that contain every word, best first, archived ones too. It looks in titles, keys,"
                        + " labels, batches, bodies, commands, payloads, results, errors and comments. A word also matches"
                        + " longer words; double quotes ask for an exact phrase. Any text is a valid query.",
        footer = {
            "kanban search invoice timeout",
            "kanban search '\"connection refused\"' --status failed",
            "kanban search -- --force"
        })
public final class SearchCommand extends Subcommand {
    @Parameters(paramLabel = "WORDS", arity = "1..*", description = "What to look for.")
    private List<String> words = List.of();

    @Option(names = "--status", paramLabel = "S", split = ",", description = "Only tasks with this status. Repeatable.")
    private List<TaskStatus> statuses = new ArrayList<>();

    @Option(names = "--lane", paramLabel = "L", description = "Only tasks in this lane. Repeatable.")
    private List<String> lanes = new ArrayList<>();

    @Option(names = "--batch", paramLabel = "B", description = "Only tasks of this batch.")
    private @Nullable String batch;

    @Option(names = "--label", paramLabel = "X", description = "Only tasks with this label. Repeatable.")
    private List<String> labels = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "At most this many. Default: every match.")
    private long limit = Long.MAX_VALUE;

    @Override
    public int run(CommandContext call) {
        TaskQuery.Builder filter =
                TaskQuery.builder().includeArchived(true).batch(batch).limit(limit);
        statuses.forEach(filter::status);
        lanes.forEach(filter::lane);
        labels.forEach(filter::label);
        FilterOptions.noticeMissingBatch(call, batch);
        List<SearchHit> hits = call.board().maintenance().search(String.join(" ", words), filter.build());
        Output out = call.out();
        if (call.json()) {
            out.jsonArray(hits.stream(), TaskJson::hit);
            return ExitCode.OK;
        }
        TextTable table = new TextTable(out::line, out.style(), out.width(), "ID", "STATUS", "TITLE", "MATCH");
        for (SearchHit hit : hits) {
            Task task = hit.task();
            table.row(task.id(), task.status(), task.title(), hit.snippet().equals(task.title()) ? "" : hit.snippet());
        }
        if (table.finish() == 0 && call.err().isTerminal()) {
            call.notice("no task matches");
        }
        return ExitCode.OK;
    }
}
