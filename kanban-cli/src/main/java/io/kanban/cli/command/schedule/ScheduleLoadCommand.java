package io.kanban.cli.command.schedule;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.NotFoundException;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.command.transfer.TaskFile;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.schedule.ScheduledFile;
import io.kanban.format.text.SafeText;
import io.kanban.format.time.Zone;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command of a firing's first task. Stored tasks name it, so its spelling must never change. */
@Command(
        name = "load",
        hidden = true,
        description = "Add the tasks of a schedule's file to the batch of this firing. The dispatcher runs it.",
        footer = "kanban schedule load -- nightly.yaml")
final class ScheduleLoadCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The file, as the task's command names it.")
    private String file = "";

    @Override
    public int run(CommandContext call) throws IOException {
        if (OwnTask.reference(call) == null) {
            throw UsageChecks.error("only a firing loads its file; use `kanban schedule fire` or `kanban run`");
        }
        Board board = call.boardToWrite();
        Task task = board.tasks().get(OwnTask.orGiven(call, null));
        String token = OwnTask.token(call, task.id());
        if (token == null || task.batch().isEmpty()) {
            throw UsageChecks.error("task " + task.id() + " is not a running firing");
        }
        ClaimRef claim = ClaimRef.of(task.id(), token);
        board.claims().heartbeat(claim);
        String outcome;
        try {
            outcome = isLoaded(board, task) ? "the batch has its tasks already" : load(call, task);
        } catch (InvalidInputException | NotFoundException faulty) {
            // Another attempt would read the same file, and an alert should name the fault and not an exit code.
            board.claims().failPermanently(claim, describe(faulty));
            throw faulty;
        }
        call.out().line(SafeText.line(outcome));
        call.out().flush();
        board.claims().complete(claim, outcome);
        return ExitCode.OK;
    }

    private String load(CommandContext call, Task task) throws IOException {
        long tasks = new ScheduledFile(call.board(), TaskFile.scratch(call), call::notice)
                .load(task.definition(), Zone.of(call.invocation().environment()));
        return "loaded " + SafeText.count(tasks, "task") + " from " + file;
    }

    /** An earlier attempt may have died between its import and its report, and rows without keys would be doubled. */
    private static boolean isLoaded(Board board, Task task) {
        TaskQuery later = TaskQuery.builder()
                .batch(task.batch().orElseThrow())
                .includeArchived(true)
                .startAfter(task.id())
                .limit(1)
                .build();
        return board.tasks().runs(task.id()).size() > 1
                && board.tasks().list(later).findAny().isPresent();
    }

    private static String describe(KanbanException fault) {
        return fault.getMessage() + fault.hint().map(hint -> ". " + hint).orElse("");
    }
}
