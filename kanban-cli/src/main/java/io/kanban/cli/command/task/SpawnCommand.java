package io.kanban.cli.command.task;

import io.kanban.ClaimRef;
import io.kanban.CreatedTask;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.cli.command.OwnClaimOptions;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.command.transfer.TaskFile;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Launcher;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.file.FileFormat;
import io.kanban.format.file.ItemLines;
import io.kanban.format.json.FlowJson;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.model.Definition;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = {
            "kanban spawn [TITLE] [OPTIONS] [-- PROGRAM [ARGUMENT]...]",
            "kanban spawn --each [-0] [TITLE] [OPTIONS] -- PROGRAM [ARGUMENT]...",
            "kanban spawn --file FILE [OPTIONS]"
        },
        description = {
            "It prints the ids. A subtask can start at once, and takes this task's batch, labels, priority, variables and directory unless it sets its own. The tasks that depend on this one wait for its subtasks too, unless it awaits them.",
            "A later run of this task finds its subtasks by their keys, or else by their definitions, and adds none twice."
        },
        footer = {
            "kanban spawn --key thumbnail -- ./resize.sh photo.jpg",
            "ls parcels/* | kanban spawn --each -- ./label.sh {}",
            "kanban spawn --file plan.yaml --env DATE=2027-01-31"
        })
public final class SpawnCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "TITLE", description = "One line. Default: the command.")
    private @Nullable String title;

    @Option(
            names = "--each",
            description =
                    "One subtask for each line of stdin. {} in an argument, the title or the key is the line; without {} in an argument, the line is added as the last.")
    private boolean each;

    @Option(names = "-0", description = "With --each: NULs separate the items, as from find -print0.")
    private boolean nul;

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "The tasks of a file that `import` reads; - is stdin. Other options apply to each of them.")
    private @Nullable String file;

    @Option(names = "--format", paramLabel = "FORMAT", description = "With --file: as for `import`.")
    private @Nullable String format;

    @Mixin
    private OwnClaimOptions claimOptions = new OwnClaimOptions();

    @Mixin
    private TaskOptions options = new TaskOptions();

    @Override
    protected boolean takesCommand() {
        return true;
    }

    @Override
    public int run(CommandContext call) throws IOException {
        UsageChecks.notBoth("--each", each, "--file", file != null);
        if ((nul && !each) || (format != null && file == null)) {
            throw UsageChecks.error(nul && !each ? "-0 goes with --each" : "--format goes with --file");
        }
        if ((each || "-".equals(file)) && options.readsStdin()) {
            throw UsageChecks.error("stdin holds the tasks, so it cannot also hold a body or a payload");
        }
        ClaimRef claim = claimOptions.claim(call);
        List<Consumer<NewTask.Builder>> settings = new ArrayList<>(options.read(call));
        options.notBefore(call).ifPresent(time -> settings.add(task -> task.notBefore(time)));
        if (file != null) {
            print(call, spawnFile(call, claim, file, settings));
        } else if (each) {
            print(call, spawnEach(call, claim, settings));
        } else {
            spawnOne(call, claim, draft(settings).build());
        }
        return ExitCode.OK;
    }

    private NewTask.Builder draft(List<Consumer<NewTask.Builder>> settings) {
        NewTask.Builder draft = title == null ? NewTask.builder() : NewTask.titled(title);
        settings.forEach(setting -> setting.accept(draft));
        return draft;
    }

    private static void spawnOne(CommandContext call, ClaimRef claim, NewTask definition) {
        CreatedTask task = call.boardToWrite().claims().spawn(claim, definition);
        if (call.json()) {
            call.out().json(out -> TaskJson.created(out, task));
        } else {
            call.out().line(Long.toString(task.id()));
        }
        if (task.differs() && Definition.of(definition).key != null) {
            call.notice(
                    "subtask " + task.id() + " already has this key and a different definition; it was left as it is");
        }
    }

    private FlowBackend.Spawned spawnEach(CommandContext call, ClaimRef claim, List<Consumer<NewTask.Builder>> settings)
            throws IOException {
        List<String> argv = call.command();
        if (argv == null) {
            throw new InvalidInputException(
                    "usage",
                    "--each needs a program after --",
                    "For a script, pass the line as an argument: -- sh -c 'gzip \"$1\"' sh {}");
        }
        NewTask template = draft(settings).build();
        String key = Definition.of(template).key;
        if (key != null && !key.contains(ItemLines.PLACEHOLDER)) {
            throw UsageChecks.error("with --each, --key must hold {}, or every line would name the same subtask");
        }
        List<String> items = ItemLines.read(call.invocation().in(), nul);
        if (items.size() > Launcher.MOST_TASKS) {
            call.requireOwnProcess();
        }
        // The rows are made again for each pass, because a million definitions would not fit in memory.
        Iterable<ImportRow> rows = () -> IntStream.range(0, items.size())
                .mapToObj(index -> row("item " + (index + 1), items.get(index), argv, key, settings))
                .iterator();
        return BoardInternals.of(call.boardToWrite()).flows().spawnRows(claim, rows);
    }

    private ImportRow row(
            String place,
            String item,
            List<String> argv,
            @Nullable String key,
            List<Consumer<NewTask.Builder>> settings) {
        try {
            NewTask.Builder task = draft(settings).command(ItemLines.fill(argv, item));
            if (title != null) {
                task.title(Checks.storable(title.replace(ItemLines.PLACEHOLDER, item), Checks.MAX_LINE_CHARS));
            }
            return new ImportRow(
                    place,
                    null,
                    task.key(key == null ? null : key.replace(ItemLines.PLACEHOLDER, item))
                            .build(),
                    null);
        } catch (InvalidInputException refused) {
            throw Checks.invalid(place + ": " + refused.getMessage());
        }
    }

    private FlowBackend.Spawned spawnFile(
            CommandContext call, ClaimRef claim, String given, List<Consumer<NewTask.Builder>> settings)
            throws IOException {
        Definition common = Definition.of(draft(settings).title("every task").build());
        if (title != null || common.key != null || !common.command.isEmpty()) {
            throw UsageChecks.error("with --file, the titles, keys and commands come from the file");
        }
        try (TaskFile tasks = TaskFile.read(
                call, given, common.batch, format == null ? null : FileFormat.parse(format), null, common.env)) {
            BoardInternals board = BoardInternals.of(call.boardToWrite());
            Iterable<ImportRow> rows = tasks.rows(board.now(), row -> {
                NewTask.Builder task = row.task().toBuilder();
                settings.forEach(setting -> setting.accept(task));
                return new ImportRow(row.place(), row.fileId(), task.build(), row.past());
            });
            return board.flows().spawnRows(claim, rows);
        }
    }

    private static void print(CommandContext call, FlowBackend.Spawned spawned) {
        if (call.json()) {
            call.out().json(out -> FlowJson.spawned(out, spawned));
        } else {
            spawned.ids().forEach(id -> call.out().line(Long.toString(id)));
        }
    }
}
