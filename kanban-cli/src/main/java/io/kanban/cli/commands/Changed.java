package io.kanban.cli.commands;

import io.kanban.Task;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.display.Style;
import io.kanban.cli.display.Text;
import io.kanban.cli.json.TaskJson;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.core.JsonGenerator;

/** Tells of a change: the new state under {@code --json}, a line to a person at a terminal, else nothing. */
final class Changed {
    private static final int MOST_LINES = 20;

    private Changed() {}

    static int task(Call call, Task task) {
        return tell(call, out -> TaskJson.task(out, task), () -> sentence(call, task));
    }

    static int tasks(Call call, List<Task> tasks) {
        if (call.json()) {
            call.out().jsonArray(tasks.stream(), TaskJson::task);
        } else if (call.err().isTerminal()) {
            tasks.stream().limit(MOST_LINES).forEach(task -> call.err().line(sentence(call, task)));
            if (tasks.size() > MOST_LINES) {
                call.err().line("… and " + (tasks.size() - MOST_LINES) + " more");
            }
        }
        return Exit.OK;
    }

    /** {@code sentence} must be escaped. */
    static int tell(Call call, Consumer<JsonGenerator> json, Supplier<String> sentence) {
        if (call.json()) {
            call.out().json(json);
        } else if (call.err().isTerminal()) {
            call.err().line(sentence.get());
        }
        return Exit.OK;
    }

    private static String sentence(Call call, Task task) {
        Style style = call.err().style();
        return "Task " + task.id() + " is now " + style.status(task.status()) + (task.archived() ? ", archived" : "")
                + ": " + Text.fit(Text.line(task.title()), 50);
    }
}
