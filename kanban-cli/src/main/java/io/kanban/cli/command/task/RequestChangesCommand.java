package io.kanban.cli.command.task;

import io.kanban.Reviews;
import io.kanban.Workspace;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.internal.spi.BoardInternals;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "It runs again in the same workspace, with the reason in its context. This uses no attempt.",
        footer = {
            "kanban request-changes 7 'The empty list is not handled.'",
            "kanban request-changes 7 'Off by one.' --at src/page.py:41"
        })
public final class RequestChangesCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Parameters(index = "1", paramLabel = "REASON", description = "What to change.")
    private String reason = "";

    @Option(
            names = "--at",
            paramLabel = "FILE:LINE",
            description =
                    "The line, or FIRST-LAST, that the reason is about. The worker's context quotes it. Repeatable.")
    private List<String> places = new ArrayList<>();

    @Override
    public int run(CommandContext call) {
        long id = call.id(task);
        Reviews reviews = BoardInternals.of(call.boardToWrite())
                .reviewBackend()
                .withEnvironment(call.invocation().environment());
        if (call.launcher().isPresent() && (!places.isEmpty() || hasWorktree(call, id))) {
            // It reads the task's files, or runs git with the caller's variables.
            call.requireOwnProcess();
        }
        return ChangeNotice.task(call, reviews.requestChanges(id, reason, places));
    }

    /** Looks at the folder first, which spares a host without workspaces a call to the server. */
    private static boolean hasWorktree(CommandContext call, long id) {
        return Files.exists(BoardInternals.of(call.board()).boardLocation().workspaces())
                && call.board()
                        .reviews()
                        .workspace(id)
                        .flatMap(Workspace::branch)
                        .isPresent();
    }
}
