package io.kanban.cli.commands;

import io.kanban.DispatcherInfo;
import io.kanban.Lane;
import io.kanban.Stats;
import io.kanban.TaskStatus;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Output;
import io.kanban.cli.Times;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Style;
import io.kanban.cli.display.Table;
import io.kanban.cli.display.Text;
import io.kanban.cli.json.BoardJson;
import io.kanban.internal.text.Durations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        description = "Archived tasks are left out. It is as quick with a million tasks as with ten.",
        footer = {"kanban stats", "kanban stats --json | jq .counts.ready"})
public final class StatsCommand extends Verb {
    @Override
    protected int run(Call call) {
        Stats stats = call.board().stats();
        Output out = call.out();
        if (call.json()) {
            out.json(object -> BoardJson.stats(object, stats));
            return Exit.OK;
        }
        Style style = out.style();
        out.line(Text.counts(stats.counts(), style));
        printLanes(out, stats);
        out.line("");
        stats.oldestReadyAge()
                .ifPresent(age -> out.line("The oldest ready task has waited " + Durations.roughly(age) + "."));
        if (stats.dispatchers().isEmpty()) {
            out.line("No dispatcher is running.");
        }
        for (DispatcherInfo dispatcher : stats.dispatchers()) {
            out.line("Dispatcher on " + Text.line(dispatcher.host()) + ": pid " + dispatcher.pid() + ", "
                    + Text.count(dispatcher.workers(), "worker") + ", last pass "
                    + Times.relative(dispatcher.lastPassAt(), call.now())
                    + dispatcher
                            .problem()
                            .map(problem -> "; " + style.red(Text.line(problem)))
                            .orElse("."));
        }
        return Exit.OK;
    }

    private static void printLanes(Output out, Stats stats) {
        if (stats.lanes().isEmpty()) {
            return;
        }
        List<TaskStatus> used = Arrays.stream(TaskStatus.values())
                .filter(status -> stats.counts().getOrDefault(status, 0L) > 0)
                .toList();
        List<String> headings = new ArrayList<>(List.of("LANE"));
        used.forEach(status -> headings.add(status.name()));
        headings.add("");
        Table table = new Table(out::line, out.style(), out.width(), headings.toArray(String[]::new));
        for (Lane lane : stats.lanes()) {
            List<Object> row = new ArrayList<>(List.of(lane.name()));
            used.forEach(status -> row.add(lane.counts().getOrDefault(status, 0L)));
            row.add(new Table.Cell(lane.paused() ? "paused" : "", out.style()::yellow));
            table.row(row.toArray());
        }
        out.line("");
        table.finish();
    }
}
