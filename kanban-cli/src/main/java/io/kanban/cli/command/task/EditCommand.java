package io.kanban.cli.command.task;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.Tasks;
import io.kanban.cli.command.BuilderEdits;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "kanban edit ID [OPTIONS] [--shell SCRIPT | -- PROGRAM [ARGUMENT]...]",
        description = {
            "Only the fields that are given change. --label, --after, --after-any, --env and --resource add to what is there; --unset comes first, so the two together replace it.",
            "Of a running task, only the title, body, labels and priority can change."
        },
        footer = {
            "kanban edit 7 --priority 10 --title 'Urgent: rebuild the index'",
            "kanban edit build --unset timeout -- make -j4",
            "kanban edit 7 --unset labels --label ops --if-version 3"
        })
public final class EditCommand extends Subcommand {
    private static final String FIELDS =
            "body, key, labels, batch, after, not-before, max-attempts, backoff, timeout, payload, cwd, env, resources, review, workspace, verify or command";

    @Parameters(index = "0", paramLabel = "ID", description = "The task's id or key.")
    private String task = "";

    @Option(names = "--title", paramLabel = "TEXT", description = "A new title.")
    private @Nullable String title;

    @Mixin
    private TaskOptions options = new TaskOptions();

    @Option(names = "--unset", paramLabel = "FIELD", description = "Clear " + FIELDS + ". Repeatable.")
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
        BuilderEdits<NewTask.Builder> steps = new BuilderEdits<>();
        steps.ifGiven(title, NewTask.Builder::title);
        unset.forEach(field -> steps.list().add(clearing(field)));
        steps.list().addAll(options.read(call));
        steps.ifGiven(options.notBefore(call).orElse(null), NewTask.Builder::notBefore);
        if (steps.list().isEmpty()) {
            throw new InvalidInputException("usage", "nothing to change", "See `kanban edit --help` for the fields.");
        }
        long id = call.id(task);
        Tasks tasks = call.boardToWrite().tasks();
        Consumer<NewTask.Builder> change = draft -> steps.list().forEach(step -> step.accept(draft));
        return ChangeNotice.task(
                call, version == null ? tasks.edit(id, change) : tasks.editIfVersion(id, version, change));
    }

    private static Consumer<NewTask.Builder> clearing(String field) {
        return switch (field.replace('_', '-')) {
            case "body" -> draft -> draft.body(null);
            case "key" -> draft -> draft.key(null);
            case "label", "labels" -> draft -> draft.labels(List.of());
            case "batch" -> draft -> draft.batch(null);
            case "after" -> NewTask.Builder::noParents;
            case "not-before" -> draft -> draft.notBefore(null);
            case "max-attempts" -> draft -> draft.maxAttempts(null);
            case "backoff" -> draft -> draft.backoff(null);
            case "timeout" -> draft -> draft.timeout(null);
            case "payload" -> draft -> draft.payload(null);
            case "cwd" -> draft -> draft.cwd(null);
            case "env" -> NewTask.Builder::noEnv;
            case "resource", "resources" -> draft -> draft.resources(List.of());
            case "review" -> draft -> draft.review(false);
            case "workspace" -> draft -> draft.workspace(null);
            case "verify" -> draft -> draft.verify(null);
            case "command", "shell" -> draft -> draft.command(List.of());
            default -> throw UsageChecks.error("--unset: '" + field + "' must be " + FIELDS);
        };
    }
}
