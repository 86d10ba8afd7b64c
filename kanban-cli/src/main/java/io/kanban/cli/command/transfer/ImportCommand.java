package io.kanban.cli.command.transfer;

import io.kanban.cli.command.EnvOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.field.InputErrors;
import io.kanban.format.file.FileFormat;
import io.kanban.internal.spi.TaskImporter;
import java.io.IOException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "It adds every row or none. A row has a task's JSON fields, plus shell, timeout and backoff;"
                + " after and after_any name parents by key or id, in any order. A row whose key is on the board is"
                + " left alone, so a file with keys can be imported again.",
        footer = {
            "kanban import tasks.csv --dry-run",
            "echo '{\"key\": \"build\", \"shell\": \"make\"}' | kanban import - --batch nightly",
            "kanban import ~/.hermes/kanban.db --format hermes"
        })
public final class ImportCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The file, or - for stdin.")
    private String file = "";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "jsonl, json, csv or hermes. Default: what the file looks like.")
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

    @Option(names = "--dry-run", description = "Check the file against the board, and change nothing.")
    private boolean dryRun;

    @Override
    public int run(CommandContext call) throws IOException {
        try (TaskFile tasks = TaskFile.read(
                call, file, batch, format == null ? null : FileFormat.parse(format), charset(), env.read(call))) {
            report(call, tasks.importInto(dryRun ? call.board() : call.boardToWrite(), dryRun));
        }
        return ExitCode.OK;
    }

    private @Nullable Charset charset() {
        try {
            return encoding == null ? null : Charset.forName(encoding);
        } catch (IllegalArgumentException unknown) {
            throw InputErrors.badValue(
                    "--encoding", String.valueOf(encoding), "is not known", "Name it like UTF-8, windows-1251 or GBK.");
        }
    }

    private void report(CommandContext call, TaskImporter.Summary summary) {
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeNumberProperty("created", summary.created())
                            .writeNumberProperty("existing", summary.existing())
                            .writeNumberProperty("differing", summary.differing())
                            .writeStringProperty("batch", batch)
                            .writeBooleanProperty("dry_run", dryRun)
                            .writeEndObject());
            return;
        }
        String existing =
                summary.existing() == 0 ? "" : "; " + InputErrors.count(summary.existing(), "key") + " existed";
        call.out()
                .line((dryRun ? "would import " : "imported ")
                        + InputErrors.count(summary.created(), "task")
                        + existing);
    }
}
