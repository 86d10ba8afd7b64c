package io.kanban.cli.command.view;

import io.kanban.Batch;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BatchJson;
import io.kanban.format.text.Style;
import io.kanban.format.text.TextTable;
import io.kanban.format.time.Times;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "The newest comes first. The verdict is running, blocked (all that is left waits for a person), done (every task is) or failed (all have ended, and some are not done). Archived tasks count.",
        footer = {
            "kanban batches --limit 10",
            "kanban batches --json | jq -r '.[] | select(.verdict == \"failed\") | .name'"
        })
public final class BatchesCommand extends Subcommand {
    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many. Only those are counted.")
    private long limit = Long.MAX_VALUE;

    @Override
    public int run(CommandContext call) {
        Checks.atLeast("--limit", limit, 0);
        Stream<Batch> batches = call.board().tasks().batches().limit(limit);
        if (call.json()) {
            call.out().jsonArray(batches, BatchJson::batch);
        } else if (print(batches, call.out(), call.now()) == 0 && call.err().isTerminal()) {
            call.notice("no batches; `kanban run FILE` and `kanban create --batch NAME` make one");
        }
        return ExitCode.OK;
    }

    private static long print(Stream<Batch> batches, Output out, Instant now) {
        Style style = out.style();
        TextTable table = new TextTable(out::line, style, out.width(), "BATCH", "VERDICT", "STARTED", "TOOK", "TASKS");
        batches.forEachOrdered(batch -> table.row(
                batch.name(),
                verdict(batch, style),
                new TextTable.Cell(Times.relative(batch.startedAt(), now), style::dim),
                Durations.roughly(batch.duration()),
                counts(batch)));
        return table.finish();
    }

    /** Each verdict is also the name of a status, whose colour it takes. */
    private static TextTable.Cell verdict(Batch batch, Style style) {
        return new TextTable.Cell(batch.verdict(), text -> style.status(TaskStatus.parse(batch.verdict()), text));
    }

    private static String counts(Batch batch) {
        return batch.counts().entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }
}
