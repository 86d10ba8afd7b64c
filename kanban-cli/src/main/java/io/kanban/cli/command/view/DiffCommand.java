package io.kanban.cli.command.view;

import io.kanban.DiffOptions;
import io.kanban.cli.command.work.ClaimOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.ProcessTerminal;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.summary.DiffText;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ReviewBackend;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Git's diff of the task's worktree, from where it started, with uncommitted and untracked files. On a terminal, git pages and colours it.",
        footer = {"kanban diff 7", "kanban diff 7 --stat", "kanban diff 7 --since-review"})
public final class DiffCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String task;

    @Option(names = "--stat", description = "Only count the changed lines of each file.")
    private boolean stat;

    @Option(names = "--since-review", description = "Only what changed since the last approval or request for changes.")
    private boolean sinceReview;

    @Override
    public int run(CommandContext call) throws IOException {
        long id = OwnTask.orGiven(call, task);
        ReviewBackend reviews = BoardInternals.of(call.board())
                .reviewBackend()
                .withEnvironment(call.invocation().environment());
        DiffOptions options = DiffOptions.defaults().stat(stat).sinceReview(sinceReview);
        if (call.json()) {
            String diff = DiffText.of(reviews, id, options);
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeNumberProperty("id", id)
                            .writeStringProperty("diff", diff)
                            .writeEndObject());
        } else if (call.out().isTerminal() && call.invocation().terminal() instanceof ProcessTerminal) {
            // Ctrl-C is for the pager, which must not be left running behind the shell's prompt.
            Signals.onEach(signal -> {
                if (signal != Signals.Signal.INT) {
                    Runtime.getRuntime().halt(signal.exitCode());
                }
            });
            reviews.diffOnTerminal(id, options);
        } else {
            reviews.diff(id, options, call.out().stream());
        }
        return ExitCode.OK;
    }
}
