package io.kanban.cli.command.view;

import io.kanban.Explanation;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It names what the task waits for: parents, subtasks, a signal, a time, a lane or resource, a dispatcher, a worker or a person.",
        footer = {"kanban why 7", "kanban why deploy --json | jq -r .reason"})
public final class WhyCommand extends Subcommand {
    private static final int MOST_SHOWN = 10;
    private static final int LONG_LIST = 100;

    @Parameters(paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Override
    public int run(CommandContext call) {
        long id = call.id(task);
        Tasks tasks = call.board().tasks();
        Explanation why = tasks.why(id);
        Output out = call.out();
        if (call.json()) {
            out.json(object -> TaskJson.explanation(object, why));
            return ExitCode.OK;
        }
        out.line(sentence(why, out.style()));
        why.waitingFor().stream()
                .limit(MOST_SHOWN)
                .filter(other -> other != id)
                .forEach(other -> out.line("  " + sentence(tasks.why(other), out.style())));
        if (why.waitingFor().size() > MOST_SHOWN) {
            // A long list of subtasks is cut.
            String about = why.waitingFor().size() < LONG_LIST ? "" : "at least ";
            out.line("  … and " + about + (why.waitingFor().size() - MOST_SHOWN) + " more");
        }
        return ExitCode.OK;
    }

    private static String sentence(Explanation why, Style style) {
        Task task = why.task();
        return "Task " + task.id() + " (" + style.status(task.status()) + ", "
                + SafeText.fit(SafeText.line(task.title()), 40) + "): " + SafeText.line(why.message());
    }
}
