package io.kanban.cli.command.transfer;

import io.kanban.cli.command.EnvOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.field.InputErrors;
import io.kanban.format.file.FileFormat;
import io.kanban.format.file.ImportJson;
import io.kanban.format.file.ImportOptions;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.TaskImporter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "It adds every task or none. The file is a YAML pipeline, rows of JSON or CSV with a task's"
                + " fields, a list of commands, or a backlog from another tool or a spreadsheet. A task whose key is"
                + " on the board is left alone, so a file with keys, or a backlog, can be imported again.",
        footer = {
            "kanban import nightly.yaml --env DATE=2027-01-31 --dry-run",
            "kanban import jira.csv --map Assignee=lane",
            "echo '{\"key\": \"build\", \"run\": \"make\"}' | kanban import - --batch nightly",
            "kanban import ~/.hermes/kanban.db --format hermes"
        })
public final class ImportCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The file, or - for stdin.")
    private String file = "";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "yaml, jsonl, json, csv, lines, markdown or hermes. Default: what the file looks like, but never lines.")
    private @Nullable String format;

    @Option(
            names = "--batch",
            paramLabel = "BATCH",
            description = "Put every task in this batch, with its key stored as BATCH/key.")
    private @Nullable String batch;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Such as windows-1251 or Shift_JIS. Default: UTF-8, UTF-16 or Windows-1252, as fits.")
    private @Nullable String encoding;

    @Mixin
    private EnvOptions env = new EnvOptions();

    @Option(
            names = "--map",
            paramLabel = "NAME=FIELD",
            description = "Read the file's column NAME as this field, or as keep or ignore. Repeatable.")
    private List<String> map = new ArrayList<>();

    @Option(
            names = "--dry-run",
            description =
                    "Check the file against the board, show what a pipeline or a backlog becomes, and change nothing.")
    private boolean dryRun;

    @Override
    public int run(CommandContext call) throws IOException {
        ImportOptions options = TaskFile.options(
                        call,
                        batch,
                        format == null ? null : FileFormat.parse(format),
                        ImportOptions.charset("--encoding", encoding))
                .withVariables(env.read(call))
                .withColumns(ColumnMap.parse(map));
        try (TaskFile tasks = TaskFile.read(call, file, options)) {
            TaskImporter.Summary summary = tasks.importInto(dryRun ? call.board() : call.boardToWrite(), dryRun);
            report(call, summary, dryRun && tasks.isRewritten() ? tasks.rows(call.now(), row -> row) : null);
        }
        return ExitCode.OK;
    }

    private void report(CommandContext call, TaskImporter.Summary summary, @Nullable Iterable<ImportRow> preview) {
        if (call.json()) {
            call.out().json(out -> {
                ImportJson.summary(out.writeStartObject(), summary, batch, dryRun);
                if (preview != null) {
                    ImportJson.preview(out, preview, Long.MAX_VALUE);
                }
                out.writeEndObject();
            });
            return;
        }
        if (preview != null) {
            ImportPreview.print(preview, call.out());
        }
        String existing =
                summary.existing() == 0 ? "" : "; " + InputErrors.count(summary.existing(), "key") + " existed";
        call.out()
                .line((dryRun ? "would import " : "imported ")
                        + InputErrors.count(summary.created(), "task")
                        + existing);
    }
}
