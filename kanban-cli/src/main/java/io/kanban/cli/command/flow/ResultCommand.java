package io.kanban.cli.command.flow;

import io.kanban.ConflictException;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.field.InputErrors;
import io.kanban.format.json.FlowJson;
import io.kanban.format.text.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "kanban result ID... | --parents [ID] | --subtasks [ID]",
        description =
                "It prints each result whole, in the order of the ids, and adds a line feed to one that does not end in one. A task that is named must be done. --parents and --subtasks pass over the tasks that have no result, except that --subtasks --json lists every subtask.",
        footer = {
            "version=$(kanban result build)",
            "kanban result --parents | sort -m",
            "kanban result --subtasks 7 --json"
        })
public final class ResultCommand extends Subcommand {
    @Parameters(
            arity = "0..*",
            paramLabel = "ID",
            description = "Ids or keys. With an option: one, by default KANBAN_TASK.")
    private List<String> references = new ArrayList<>();

    @Option(names = "--parents", description = "Of the task's parents, and of the subtasks that count as its parents.")
    private boolean parents;

    @Option(names = "--subtasks", description = "Of the task's subtasks.")
    private boolean subtasks;

    private long unfinished;

    @Override
    public int run(CommandContext call) {
        unfinished = 0;
        UsageChecks.notBoth("--parents", parents, "--subtasks", subtasks);
        Stream<Task> chosen = parents || subtasks ? related(call) : named(call);
        if (call.json()) {
            call.out().jsonArray(chosen, FlowJson::result);
        } else {
            chosen.forEachOrdered(task -> {
                String result = task.result().orElse("");
                // What echo has written to KANBAN_RESULT_FILE is a line already, and must not be followed by an empty
                // one.
                String text = result.endsWith("\n") ? result.substring(0, result.length() - 1) : result;
                call.out().line(call.out().isTerminal() ? SafeText.block(text) : text);
            });
        }
        if (unfinished > 0) {
            call.notice("the list is not complete: " + InputErrors.count(unfinished, parents ? "parent" : "subtask")
                    + (unfinished == 1 ? " has" : " have") + " not ended");
        }
        return ExitCode.OK;
    }

    private Stream<Task> related(CommandContext call) {
        if (references.size() > 1) {
            throw UsageChecks.error((parents ? "--parents" : "--subtasks") + " takes one task");
        }
        long id = OwnTask.orGiven(call, references.isEmpty() ? null : references.get(0));
        Tasks tasks = call.board().tasks();
        if (subtasks && call.json()) {
            return tasks.subtasks(id);
        }
        return (parents ? tasks.parents(id) : tasks.subtasks(id)).filter(task -> {
            unfinished += task.status().isFinal() ? 0 : 1;
            return FlowJson.acceptedResult(task).isPresent();
        });
    }

    private Stream<Task> named(CommandContext call) {
        if (references.isEmpty()) {
            throw UsageChecks.error("give the tasks' ids, --parents or --subtasks");
        }
        Tasks tasks = call.board().tasks();
        List<Long> ids = call.ids(references).stream().sorted().toList();
        // Nothing is printed unless all are done. They are read twice, since their results may not fit in memory.
        ids.forEach(id -> done(tasks, id));
        return ids.stream().map(id -> done(tasks, id));
    }

    private static Task done(Tasks tasks, long id) {
        Task task = tasks.get(id);
        if (task.status() != TaskStatus.DONE) {
            throw new ConflictException(
                    "wrong_status",
                    "task " + id + " is not done, so it has no result: its status is " + task.status(),
                    task.status().isFinal()
                            ? "`kanban why " + id + "` gives the reason."
                            : "`kanban wait " + id + "` waits for it.");
        }
        return task;
    }
}
