package io.kanban.cli.commands;

import io.kanban.Explanation;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Output;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Style;
import io.kanban.cli.display.Text;
import io.kanban.cli.json.TaskJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It names what the task waits for: parents, a time, a lane or resource, a dispatcher, a worker or a person.",
        footer = {"kanban why 7", "kanban why deploy --json | jq -r .reason"})
public final class WhyCommand extends Verb {
    private static final int MOST_SHOWN = 10;

    @Parameters(paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Override
    protected int run(Call call) {
        long id = call.id(task);
        Tasks tasks = call.board().tasks();
        Explanation why = tasks.why(id);
        Output out = call.out();
        if (call.json()) {
            out.json(object -> TaskJson.explanation(object, why));
            return Exit.OK;
        }
        out.line(sentence(why, out.style()));
        why.waitingFor().stream()
                .limit(MOST_SHOWN)
                .filter(other -> other != id)
                .forEach(other -> out.line("  " + sentence(tasks.why(other), out.style())));
        if (why.waitingFor().size() > MOST_SHOWN) {
            out.line("  … and " + (why.waitingFor().size() - MOST_SHOWN) + " more");
        }
        return Exit.OK;
    }

    private static String sentence(Explanation why, Style style) {
        Task task = why.task();
        return "Task " + task.id() + " (" + style.status(task.status()) + ", " + Text.fit(Text.line(task.title()), 40)
                + "): " + Text.line(why.message());
    }
}
