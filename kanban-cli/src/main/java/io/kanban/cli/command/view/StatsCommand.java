package io.kanban.cli.command.view;

import io.kanban.DispatcherInfo;
import io.kanban.Lane;
import io.kanban.Resource;
import io.kanban.Stats;
import io.kanban.TaskStatus;
import io.kanban.WorkerInfo;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BoardJson;
import io.kanban.format.text.LimitText;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import io.kanban.format.text.TextTable;
import io.kanban.format.time.Times;
import io.kanban.internal.text.Durations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description =
                "Archived tasks are left out. Without a filter it reads no task, and counts only the queues of resources.",
        footer = {"kanban stats", "kanban stats --batch nightly", "kanban stats --json | jq .counts.ready"})
public final class StatsCommand extends Subcommand {
    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Override
    public int run(CommandContext call) {
        Stats stats = filter.isSet()
                ? call.board().tasks().stats(filter.ofExistingBatch(call).build())
                : call.board().stats();
        List<Resource> queues =
                filter.isSet() ? List.of() : call.board().lanes().longestQueues();
        Output out = call.out();
        if (call.json()) {
            out.json(object -> BoardJson.stats(object, stats, queues));
            return ExitCode.OK;
        }
        Style style = out.style();
        out.line(SafeText.counts(stats.counts(), style));
        printLanes(out, stats, call.now());
        if (!queues.isEmpty()) {
            out.line("");
            LimitText.printResources(queues, out::line, style, out.width());
        }
        out.line("");
        stats.oldestReadyAge()
                .ifPresent(age -> out.line("The oldest ready task has waited " + Durations.roughly(age) + "."));
        if (stats.dispatchers().isEmpty()) {
            out.line("No dispatcher is running.");
        }
        for (DispatcherInfo dispatcher : stats.dispatchers()) {
            out.line("Dispatcher on " + SafeText.line(dispatcher.host()) + ": pid " + dispatcher.pid() + ", "
                    + SafeText.count(dispatcher.workers(), "worker") + ", last pass "
                    + Times.relative(dispatcher.lastPassAt(), call.now())
                    + dispatcher
                            .problem()
                            .map(problem -> "; " + style.red(SafeText.line(problem)))
                            .orElse("."));
        }
        for (WorkerInfo worker : stats.workers()) {
            out.line("Library worker " + SafeText.line(worker.name() + " on " + worker.host()) + ": pid " + worker.pid()
                    + ", " + SafeText.count(worker.concurrency(), "handler") + ", " + worker.running() + " running"
                    + worker.problem().map(problem -> "; " + style.red(problem)).orElse("."));
        }
        return ExitCode.OK;
    }

    private static void printLanes(Output out, Stats stats, Instant now) {
        if (stats.lanes().isEmpty()) {
            return;
        }
        List<TaskStatus> used = Arrays.stream(TaskStatus.values())
                .filter(status -> stats.counts().getOrDefault(status, 0L) > 0)
                .toList();
        List<String> headings = new ArrayList<>(List.of("LANE"));
        used.forEach(status -> headings.add(status.name()));
        boolean anyRate = stats.lanes().stream().anyMatch(lane -> lane.rate().isPresent());
        if (anyRate) {
            headings.add("RATE");
        }
        headings.add("");
        TextTable table = new TextTable(out::line, out.style(), out.width(), headings.toArray(String[]::new));
        for (Lane lane : stats.lanes()) {
            List<Object> row = new ArrayList<>(List.of(lane.name()));
            used.forEach(status -> row.add(lane.counts().getOrDefault(status, 0L)));
            if (anyRate) {
                row.add(LimitText.rate(lane.rate(), lane.recentStarts()));
            }
            row.add(new TextTable.Cell(LimitText.pause(lane, now), out.style()::yellow));
            table.row(row.toArray());
        }
        out.line("");
        table.finish();
    }
}
