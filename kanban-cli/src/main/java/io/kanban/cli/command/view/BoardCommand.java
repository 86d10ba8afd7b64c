package io.kanban.cli.command.view;

import io.kanban.Board;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.Json;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "A column for each status, side by side in a window that is wide enough. Ended tasks show newest first.",
        footer = {"kanban board", "kanban board --watch --batch nightly"})
public final class BoardCommand extends Subcommand {
    private static final Duration BETWEEN_FRAMES = Duration.ofMillis(250);

    @Option(
            names = {"-w", "--watch"},
            description = "Redraw as the board changes, until Ctrl-C.")
    private boolean watch;

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(names = "--limit", paramLabel = "N", description = "The most tasks to show in a column. Default: 10.")
    private int limit = 10;

    @Override
    public int run(CommandContext call) throws InterruptedException {
        Checks.atLeast("--limit", limit, 0);
        TaskQuery query = filter.ofExistingBatch(call).build();
        if (!watch) {
            call.out().print(frame(call, query, Integer.MAX_VALUE));
            return ExitCode.OK;
        }
        Output out = call.out();
        boolean redraws = !call.json() && out.takesEscapes();
        ChangeWatcher changes = new ChangeWatcher(call.board());
        String shown = "";
        while (true) {
            String frame =
                    frame(call, query, redraws ? call.invocation().terminal().height() - 1 : Integer.MAX_VALUE);
            if (!frame.equals(shown)) {
                // Overwrite in place: it does not flicker, and needs no terminal mode that Ctrl-C could leave switched
                // on.
                out.print(
                        redraws
                                ? (shown.isEmpty() ? "\033[2J" : "") + "\033[H" + frame.replace("\n", "\033[K\n")
                                        + "\033[J"
                                : frame + (call.json() ? "" : "\n"));
                out.flush();
                shown = frame;
            }
            Thread.sleep(BETWEEN_FRAMES.toMillis());
            // Start times and back-offs pass without a change to the board.
            changes.await(Duration.ofSeconds(1));
        }
    }

    private String frame(CommandContext call, TaskQuery query, int height) {
        Board board = call.board();
        Map<TaskStatus, Long> counts =
                filter.isSet() ? board.tasks().count(query) : board.stats().counts();
        BoardColumns columns = BoardColumns.read(
                board.tasks(), BoardInternals.of(board).flows().progressOfRunning(), query, counts, limit);
        if (call.json()) {
            return Json.text(columns::json) + "\n";
        }
        Output out = call.out();
        return out.isTerminal() ? columns.inWindow(out.style(), out.width(), height) : columns.stacked();
    }
}
