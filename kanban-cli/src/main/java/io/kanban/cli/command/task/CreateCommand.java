package io.kanban.cli.command.task;

import io.kanban.Board;
import io.kanban.CreatedTask;
import io.kanban.Explanation;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.TaskJson;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "kanban create [TITLE] [OPTIONS] [--shell SCRIPT | -- PROGRAM [ARGUMENT]...]",
        description = {
            "It prints the id. The dispatcher runs a task that has a command, its own or its lane's; one without waits for `kanban claim`. What follows -- reaches the program unchanged and meets no shell.",
            "If the key exists, that task's id is printed and nothing changes, so a create with --key is safe to repeat."
        },
        footer = {
            "kanban create -- gzip -9 big.log",
            "kanban create 'Write the release notes' --lane docs --review",
            "kanban create --key build --timeout 10m --shell 'make && make test'",
            "kanban create deploy --after build --not-before 2h -- ./deploy.sh"
        })
public final class CreateCommand extends Subcommand {
    /** The reasons for waiting that will not go away unless the user does something. */
    private static final Set<String> UNATTENDED =
            Set.of("no_dispatcher", "lane_paused", "awaiting_claim", "no_command", "skipped");

    @Parameters(arity = "0..1", paramLabel = "TITLE", description = "One line. Default: the command.")
    private @Nullable String title;

    @Mixin
    private TaskOptions options = new TaskOptions();

    @Override
    protected boolean takesCommand() {
        return true;
    }

    @Override
    public int run(CommandContext call) {
        NewTask.Builder draft = NewTask.builder().createdFrom(call.invocation().directory());
        if (title != null) {
            draft.title(title);
        }
        options.read(call).forEach(step -> step.accept(draft));
        NewTask definition = draft.build();
        Board board = call.boardToWrite();
        CreatedTask task = board.tasks()
                .create(options.notBefore(call)
                        .map(time -> draft.notBefore(time).build())
                        .orElse(definition));
        if (call.json()) {
            call.out().json(out -> TaskJson.created(out, task));
        } else {
            call.out().line(Long.toString(task.id()));
        }
        call.out().flush();
        if (task.differs()) {
            call.notice("task " + task.id() + " already has this key and a different definition; it was left as it is");
        } else if (!call.json() && call.err().isTerminal()) {
            advise(call, board, task);
        }
        return ExitCode.OK;
    }

    private static void advise(CommandContext call, Board board, CreatedTask task) {
        if (!task.created()) {
            call.notice("task " + task.id() + " already has this key, and is " + task.status());
            return;
        }
        try {
            Explanation why = board.tasks().why(task.id());
            if (UNATTENDED.contains(why.reason())) {
                call.notice("task " + task.id() + ": " + why.message());
            } else if (task.status() == TaskStatus.TODO
                    && !task.command().isEmpty()
                    && board.stats().dispatchers().isEmpty()) {
                call.notice("no dispatcher is running; start one with `kanban dispatch`");
            }
        } catch (KanbanException unreadable) {
            // The task exists, so an error code here would invite a duplicate.
            call.notice("cannot tell whether anything will run it: " + unreadable.getMessage());
        }
    }
}
