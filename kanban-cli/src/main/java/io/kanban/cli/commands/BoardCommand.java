package io.kanban.cli.commands;

import io.kanban.Board;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Output;
import io.kanban.cli.Verb;
import io.kanban.cli.json.Json;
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
public final class BoardCommand extends Verb {
    private static final Duration BETWEEN_FRAMES = Duration.ofMillis(250);

    @Option(
            names = {"-w", "--watch"},
            description = "Redraw as the board changes, until Ctrl-C.")
    private boolean watch;

    @Mixin
    private Filter filter = new Filter();

    @Option(names = "--limit", paramLabel = "N", description = "The most tasks to show in a column. Default: 10.")
    private int limit = 10;

    @Override
    protected int run(Call call) throws InterruptedException {
        Checks.atLeast("--limit", limit, 0);
        TaskQuery query = filter.ofExistingBatch(call).build();
        if (!watch) {
            call.out().print(frame(call, query, Integer.MAX_VALUE));
            return Exit.OK;
        }
        Output out = call.out();
        boolean redraws = !call.json()
                && out.isTerminal()
                && !"dumb".equals(call.invocation().variable("TERM"));
        Changes changes = new Changes(call.board());
        String shown = "";
        while (true) {
            String frame =
                    frame(call, query, redraws ? call.invocation().terminal().height() - 1 : Integer.MAX_VALUE);
            if (!frame.equals(shown)) {
                // Overwriting in place does not flicker, and leaves no terminal mode for Ctrl-C to strand.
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

    private String frame(Call call, TaskQuery query, int height) {
        Board board = call.board();
        Map<TaskStatus, Long> counts =
                filter.isSet() ? board.tasks().count(query) : board.stats().counts();
        Columns columns = Columns.read(board.tasks(), query, counts, limit);
        if (call.json()) {
            return Json.text(columns::json) + "\n";
        }
        Output out = call.out();
        return out.isTerminal() ? columns.inWindow(out.style(), out.width(), height) : columns.stacked();
    }
}
