package io.kanban.cli.command.view;

import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.Style;
import io.kanban.format.text.TextTable;
import io.kanban.format.time.Times;
import io.kanban.internal.model.TaskLine;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Every match is printed, by id, however many there are.",
        footer = {
            "kanban list --status ready --status running",
            "kanban list --batch nightly --json | jq -r '.[].title'",
            "kanban list --newest --limit 20"
        })
public final class ListCommand extends Subcommand {
    @Option(
            names = "--status",
            paramLabel = "STATUS",
            split = ",",
            description =
                    "triage, todo, ready, running, review, blocked, done, failed, skipped or cancelled. Repeatable.")
    private List<TaskStatus> statuses = new ArrayList<>();

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(names = "--type", paramLabel = "TYPE", description = "Only this type. Repeatable.")
    private List<String> types = new ArrayList<>();

    @Option(names = "--archived", description = "Include archived tasks.")
    private boolean archived;

    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many.")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--newest", description = "Highest id first.")
    private boolean newest;

    @Option(names = "--ids", description = "Print only the ids, one a line.")
    private boolean idsOnly;

    @Override
    public int run(CommandContext call) {
        TaskQuery.Builder query =
                filter.query().includeArchived(archived).newestFirst(newest).limit(Checks.atLeast("--limit", limit, 0));
        statuses.forEach(query::status);
        types.forEach(query::type);
        FilterOptions.noticeMissingBatch(call, query.build().batch().orElse(null));
        BoardInternals board = BoardInternals.of(call.board());
        Output out = call.out();
        if (call.json() && idsOnly) {
            out.jsonArray(board.lines(query.build()), (array, task) -> array.writeNumber(task.id()));
        } else if (call.json()) {
            out.jsonArray(board.listAhead(query.build()), TaskJson::task);
        } else if (idsOnly) {
            board.lines(query.build()).forEachOrdered(task -> out.line(Long.toString(task.id())));
        } else if (print(board.lines(query.build()), out, call.now()) == 0
                && call.err().isTerminal()) {
            call.notice(
                    filter.isSet() || !statuses.isEmpty() || !types.isEmpty()
                            ? "no task matches"
                            : "no tasks; add one with `kanban create`");
        }
        return ExitCode.OK;
    }

    private static long print(Stream<TaskLine> tasks, Output out, Instant now) {
        Style style = out.style();
        UnaryOperator<String> dim = style::dim;
        TextTable table = new TextTable(out::line, style, out.width(), "ID", "STATUS", "LANE", "PRI", "AGE", "TITLE");
        tasks.forEachOrdered(task -> table.row(
                task.id(),
                task.status(),
                task.lane(),
                task.priority(),
                new TextTable.Cell(Times.brief(Duration.between(task.createdAt(), now)), dim),
                task.title()
                        + (task.labels().isEmpty() ? "" : "  " + task.labels())
                        + (task.archived() ? "  (archived)" : "")));
        return table.finish();
    }
}
