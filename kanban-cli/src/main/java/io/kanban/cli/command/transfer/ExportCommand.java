package io.kanban.cli.command.transfer;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.field.InputErrors;
import io.kanban.format.file.CsvExport;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.FlowBackend;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Archived tasks are included, and `kanban import` reads the output back as the same tasks. Runs,"
                        + " comments, attachments, events, lanes, schedules, hooks and the state of flows are not in it: `kanban backup` keeps those.",
        footer = {
            "kanban export > tasks.jsonl",
            "kanban export --format csv > tasks.csv",
            "kanban export | kanban import - --board ../other/.kanban"
        })
public final class ExportCommand extends Subcommand {
    @Option(names = "--format", paramLabel = "FORMAT", description = "jsonl or csv. Default: jsonl.")
    private String format = "jsonl";

    @Override
    public int run(CommandContext call) {
        boolean csv = format.equalsIgnoreCase("csv");
        if (!csv && !format.equalsIgnoreCase("jsonl")) {
            throw InputErrors.badValue("--format", format, "is not a format of exports", "Use jsonl or csv.");
        }
        if (csv && call.json()) {
            throw InputErrors.invalid("--json and --format csv exclude each other", null);
        }
        FlowBackend flows = BoardInternals.of(call.board()).flows();
        long underWay = flows.countUnderWay();
        if (underWay > 0) {
            call.notice("the export leaves out the steps, waits, signals and ties to subtasks of "
                    + InputErrors.count(underWay, "unfinished task")
                    + ", so after an import that work is done again; `kanban copy` keeps them");
        }
        // An import makes no subtasks, so each that counts as a parent is written as one.
        UnaryOperator<List<Long>> parents = flows.parentsWithSubtasks();
        Stream<Task> tasks = BoardInternals.of(call.board())
                .listAhead(TaskQuery.builder().includeArchived(true).build());
        Output out = call.out();
        if (out.isTerminal()) {
            write(tasks, parents, csv, out);
            return ExitCode.OK;
        }
        try (ImportProgress progress = ImportProgress.show(call, "exporting", 0)) {
            write(tasks.peek(task -> progress.advance()), parents, csv, out);
        }
        return ExitCode.OK;
    }

    private static void write(Stream<Task> tasks, UnaryOperator<List<Long>> parents, boolean csv, Output out) {
        if (csv) {
            out.line(CsvExport.header());
            tasks.forEachOrdered(task -> out.line(CsvExport.row(task, parents)));
        } else {
            out.<Task>jsonLines(tasks, (json, task) -> TaskJson.exported(json, task, parents));
        }
    }
}
