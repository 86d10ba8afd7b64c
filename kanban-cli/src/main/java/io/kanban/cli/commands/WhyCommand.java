package io.kanban.cli.commands;

import io.kanban.Explanation;
import io.kanban.Tasks;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Output;
import io.kanban.cli.Verb;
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

    /** The reason as what follows a task's name in a sentence. That of a lane or a resource has its own subject. */
    static String predicate(Explanation why) {
        boolean ownSubject = why.reason().startsWith("lane_") || why.reason().startsWith("resource_");
        return ownSubject ? "is ready, but " + why.message() : why.message();
    }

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
        out.line(out.style().status(why.task().status(), "Task " + id) + " " + Text.line(predicate(why)));
        for (long other : why.waitingFor().stream().limit(MOST_SHOWN).toList()) {
            Explanation cause = tasks.why(other);
            if (other != id) {
                out.line("  " + out.style().status(cause.task().status(), "Task " + other) + " ("
                        + Text.fit(Text.line(cause.task().title()), 40) + ") " + Text.line(predicate(cause)));
            }
        }
        if (why.waitingFor().size() > MOST_SHOWN) {
            out.line("  … and " + (why.waitingFor().size() - MOST_SHOWN) + " more");
        }
        return Exit.OK;
    }
}
