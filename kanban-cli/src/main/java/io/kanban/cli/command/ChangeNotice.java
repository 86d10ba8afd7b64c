package io.kanban.cli.command;

import io.kanban.BulkChange;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.ExitCode;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** Reports what a command changed: the new state with {@code --json}, one line on a terminal, and otherwise nothing. */
public final class ChangeNotice {
    private static final int MOST_LINES = 20;
    private static final int PAGE_IDS = 1_000;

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

    /**
     * Says how many of a filter's matches were changed. With {@code --json} it prints them, as {@link #tasks} does.
     *
     * @param verb such as "cancelled"
     * @param whyRefused the reason to give if some matches were left as they were
     */
    public static int many(CommandContext call, BulkChange change, String verb, String whyRefused) {
        if (call.json()) {
            call.out().jsonArray(tasksOf(call.board().tasks(), change), TaskJson::task);
        } else {
            call.out().line(verb + " " + SafeText.count(change.changed(), "task"));
        }
        call.out().flush();
        if (change.refused() > 0) {
            call.notice("left " + SafeText.count(change.refused(), "task") + " unchanged: " + whyRefused);
        }
        return ExitCode.OK;
    }

    private static Stream<Task> tasksOf(Tasks tasks, BulkChange change) {
        PrimitiveIterator.OfLong ids = change.ids().iterator();
        return Stream.generate(() -> nextPage(ids))
                .takeWhile(page -> !page.isEmpty())
                .flatMap(page -> tasks.list(
                        TaskQuery.builder().ids(page).includeArchived(true).build()));
    }

    private static List<Long> nextPage(PrimitiveIterator.OfLong ids) {
        List<Long> page = new ArrayList<>();
        while (page.size() < PAGE_IDS && ids.hasNext()) {
            page.add(ids.nextLong());
        }
        return page;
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
