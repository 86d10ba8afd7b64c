package io.kanban.cli.command.admin;

import io.kanban.Board;
import io.kanban.Cleanup;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BatchJson;
import io.kanban.format.text.SafeText;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import io.kanban.internal.text.Sizes;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "It removes old final tasks with their history, logs, attachments and workspaces, and gives the"
                + " space back. It keeps a task that another still needs, or whose worktree is dirty or unmerged."
                + " A batch goes whole or not at all.",
        footer = {"kanban gc --dry-run", "kanban gc --older-than 7d", "kanban gc --batch trial --older-than 0"})
public final class GcCommand extends Subcommand {
    private static final int KEPT_SHOWN = 20;

    @Option(
            names = "--older-than",
            paramLabel = "D",
            description = "How long ago a task must have ended. Default: 30d.")
    private Duration olderThan = Duration.ofDays(30);

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(names = "--dry-run", description = "Say what would be removed, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--compact",
            description = "Then rewrite the database, however large, so that no trace of removed text is left."
                    + " Writers wait meanwhile.")
    private boolean compact;

    /** The library's figures, with the two that {@code --compact} changes. */
    private record Figures(Cleanup cleanup, long databaseBytes, boolean scrubbed) {}

    @Override
    public int run(CommandContext call) {
        Board board = call.board();
        boolean onServer = BoardInternals.of(board).boardLocation().spansHosts();
        if (compact && (dryRun || onServer)) {
            throw Checks.invalid(
                    dryRun
                            ? "--compact and --dry-run exclude each other"
                            : "--compact is for boards in a directory; on PostgreSQL, use VACUUM FULL");
        }
        Cleanup cleanup = MaintenanceInternals.of(board)
                .fullGc(
                        olderThan,
                        filter.isSet() ? filter.ofExistingBatch(call).build() : null,
                        dryRun,
                        call.invocation().environment());
        long shrunk = cleanup.databaseBytes() + (compact ? board.maintenance().compact() : 0);
        Figures report = new Figures(cleanup, shrunk, compact || cleanup.scrubbed());
        if (call.json()) {
            call.out().json(out -> BatchJson.cleanup(out, cleanup, dryRun, shrunk, report.scrubbed()));
        } else {
            print(call.out(), report);
        }
        cleanup.warnings().forEach(call::notice);
        if (filter.isSet() && cleanup.tasks() == 0 && cleanup.kept().isEmpty() && !olderThan.isZero()) {
            call.notice("no match ended that long ago; --older-than 0 takes those of any age");
        }
        if (!report.scrubbed() && !onServer) {
            call.notice("the board is too large or too busy to rewrite now, so pieces of removed text may remain in its"
                    + " files; `kanban gc --compact` removes them");
        }
        return cleanup.warnings().isEmpty() ? ExitCode.OK : ExitCode.NOT_ALL_WELL;
    }

    private void print(Output out, Figures report) {
        Cleanup cleanup = report.cleanup();
        out.line((dryRun ? "Would remove " : "Removed ") + SafeText.count(cleanup.tasks(), "task")
                + " that ended at least "
                + Durations.format(olderThan) + " ago: " + SafeText.count(cleanup.runs(), "run") + ", "
                + SafeText.count(cleanup.events(), "event") + ", " + SafeText.count(cleanup.workspaces(), "workspace")
                + ", "
                + Sizes.format(cleanup.fileBytes()) + " of logs and attachments.");
        if (report.databaseBytes() > 0) {
            out.line("The database shrank by " + Sizes.format(report.databaseBytes()) + ".");
        }
        cleanup.kept().entrySet().stream()
                .limit(KEPT_SHOWN)
                .forEach(kept -> out.line("Task " + kept.getKey() + " stays: " + SafeText.line(kept.getValue())));
        if (cleanup.kept().size() > KEPT_SHOWN) {
            out.line((cleanup.kept().size() - KEPT_SHOWN) + " more stay; --json lists them all.");
        }
    }
}
