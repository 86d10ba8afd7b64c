package io.kanban.cli.command.task;

import io.kanban.BulkChange;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.Tasks;
import io.kanban.cli.command.BuilderEdits;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.internal.model.DefinitionField;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = {
            "kanban edit ID [OPTIONS] [--shell SCRIPT | -- PROGRAM [ARGUMENT]...]",
            "kanban edit [--in-batch BATCH] [--in-lane LANE] [--with-label LABEL] [OPTIONS]"
        },
        description = {
            "Only the fields that are given change. --label, --after, --after-any, --env and --resource add to what is there; --unset comes first, so the two together replace it.",
            "Of a running task, only the title, body, labels and priority can change. With a filter, it edits the matches that allow the change, and says how many."
        },
        footer = {
            "kanban edit 7 --priority 10 --title 'Urgent: rebuild the index'",
            "kanban edit build --unset timeout -- make -j4",
            "kanban edit 7 --unset labels --label ops --if-version 3",
            "kanban edit --in-batch nightly --timeout 2h"
        })
public final class EditCommand extends Subcommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = "The task's id or key.")
    private @Nullable String task;

    @Option(names = "--in-batch", paramLabel = "BATCH", description = "Edit the tasks of this batch.")
    private @Nullable String inBatch;

    @Option(names = "--in-lane", paramLabel = "LANE", description = "Edit the tasks of this lane. Repeatable.")
    private List<String> inLanes = new ArrayList<>();

    @Option(
            names = "--with-label",
            paramLabel = "LABEL",
            description = "Edit the tasks with this label. Repeat it to need several.")
    private List<String> withLabels = new ArrayList<>();

    @Option(names = "--title", paramLabel = "TEXT", description = "A new title.")
    private @Nullable String title;

    @Mixin
    private TaskOptions options = new TaskOptions();

    @Option(
            names = "--unset",
            paramLabel = "FIELD",
            description =
                    "Clear the field that the option of this name sets, such as timeout, labels or after; or command. The title, lane and priority cannot be cleared. Repeatable.")
    private List<String> unset = new ArrayList<>();

    @Option(
            names = "--if-version",
            paramLabel = "N",
            description = "Exit 4 unless the task's version is still this one.")
    private @Nullable Long version;

    @Override
    protected boolean takesCommand() {
        return true;
    }

    @Override
    public int run(CommandContext call) {
        FilterOptions filter = new FilterOptions(inBatch, inLanes, withLabels);
        UsageChecks.notBoth("ID", task != null, "a filter", filter.isSet());
        UsageChecks.notBoth("--if-version", version != null, "a filter", filter.isSet());
        if (task == null && !filter.isSet()) {
            throw UsageChecks.error(
                    "ID is missing: name a task, or choose many with --in-batch, --in-lane or --with-label");
        }
        BuilderEdits<NewTask.Builder> steps = new BuilderEdits<>();
        steps.ifGiven(title, NewTask.Builder::title);
        unset.forEach(field -> steps.list().add(clearing(field)));
        steps.list().addAll(options.read(call));
        steps.ifGiven(options.notBefore(call).orElse(null), NewTask.Builder::notBefore);
        if (steps.list().isEmpty()) {
            throw new InvalidInputException("usage", "nothing to change", "See `kanban edit --help` for the fields.");
        }
        Consumer<NewTask.Builder> change = draft -> steps.list().forEach(step -> step.accept(draft));
        if (task == null) {
            BulkChange edits = call.boardToWrite()
                    .tasks()
                    .editAll(call.fewOrOwnProcess(filter.query().build()), change);
            return ChangeNotice.many(
                    call,
                    edits,
                    "edited",
                    "a task's status or a cycle does not allow the change; editing one by its id says why");
        }
        long id = call.id(task);
        Tasks tasks = call.boardToWrite().tasks();
        return ChangeNotice.task(
                call, version == null ? tasks.edit(id, change) : tasks.editIfVersion(id, version, change));
    }

    private static Consumer<NewTask.Builder> clearing(String given) {
        // The name of the option that sets a field will also do.
        String name = switch (given) {
            case "label", "resource" -> given + "s";
            case "shell", "run" -> "command";
            default -> given.replace('-', '_');
        };
        if (name.equals("after")) {
            return NewTask.Builder::noParents;
        }
        List<String> clearable = new ArrayList<>();
        for (DefinitionField field : DefinitionField.ALL) {
            if (!field.has(DefinitionField.Trait.ALWAYS_SET)) {
                if (field.toString().equals(name)) {
                    return field::reset;
                }
                clearable.add(field.toString().replace('_', '-'));
            }
        }
        throw UsageChecks.error("--unset: '" + given + "' must be " + String.join(", ", clearable) + " or after");
    }
}
