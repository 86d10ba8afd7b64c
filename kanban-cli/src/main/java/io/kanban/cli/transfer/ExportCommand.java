package io.kanban.cli.transfer;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Output;
import io.kanban.cli.Verb;
import io.kanban.cli.json.TaskJson;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Archived tasks are included, and `kanban import` reads the output back as the same tasks. Runs,"
                + " comments, attachments and lanes are not in it: `kanban backup` keeps those.",
        footer = {
            "kanban export > tasks.jsonl",
            "kanban export --format csv > tasks.csv",
            "kanban export | kanban import - --board ../other/.kanban"
        })
public final class ExportCommand extends Verb {
    @Option(names = "--format", paramLabel = "FORMAT", description = "jsonl or csv. Default: jsonl.")
    private String format = "jsonl";

    @Override
    protected int run(Call call) {
        boolean csv = format.equalsIgnoreCase("csv");
        if (!csv && !format.equalsIgnoreCase("jsonl")) {
            throw Problems.badValue("--format", format, "is not a format of exports", "Use jsonl or csv.");
        }
        if (csv && call.json()) {
            throw Problems.invalid("--json and --format csv exclude each other", null);
        }
        Stream<Task> tasks = call.board()
                .tasks()
                .list(TaskQuery.builder().includeArchived(true).build());
        Output out = call.out();
        if (csv) {
            out.line(CsvExport.header());
        }
        Consumer<Task> write =
                csv ? task -> out.line(CsvExport.row(task)) : task -> out.json(json -> TaskJson.exported(json, task));
        if (out.isTerminal()) {
            tasks.forEachOrdered(write);
            return Exit.OK;
        }
        try (Progress progress = Progress.show(call, "exporting", 0)) {
            tasks.forEachOrdered(write.andThen(task -> progress.advance()));
        }
        return Exit.OK;
    }
}
