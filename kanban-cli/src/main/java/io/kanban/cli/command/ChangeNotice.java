package io.kanban.cli.command;

import io.kanban.Task;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.ExitCode;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.core.JsonGenerator;

/** Reports what a command changed: the new state with {@code --json}, one line on a terminal, and otherwise nothing. */
public final class ChangeNotice {
    private static final int MOST_LINES = 20;

    private ChangeNotice() {}

    public static int task(CommandContext call, Task task) {
        return tell(call, out -> TaskJson.task(out, task), () -> sentence(call, task));
    }

    public static int tasks(CommandContext call, List<Task> tasks) {
        if (call.json()) {
            call.out().jsonArray(tasks.stream(), TaskJson::task);
        } else if (call.err().isTerminal()) {
            tasks.stream().limit(MOST_LINES).forEach(task -> call.err().line(sentence(call, task)));
            if (tasks.size() > MOST_LINES) {
                call.err().line("… and " + (tasks.size() - MOST_LINES) + " more");
            }
        }
        return ExitCode.OK;
    }

    /** The caller must escape any user text in {@code sentence}. */
    public static int tell(CommandContext call, Consumer<JsonGenerator> json, Supplier<String> sentence) {
        if (call.json()) {
            call.out().json(json);
        } else if (call.err().isTerminal()) {
            call.err().line(sentence.get());
        }
        return ExitCode.OK;
    }

    private static String sentence(CommandContext call, Task task) {
        Style style = call.err().style();
        return "Task " + task.id() + " is now " + style.status(task.status()) + (task.archived() ? ", archived" : "")
                + ": " + SafeText.fit(SafeText.line(task.title()), 50);
    }
}
