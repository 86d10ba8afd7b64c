package io.kanban.cli.command.dispatch;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.command.task.TaskOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Subcommand;
import io.kanban.dispatch.internal.StopMode;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.format.ExitCode;
import io.kanban.format.Failure;
import io.kanban.format.file.ItemLines;
import io.kanban.internal.model.Definition;
import io.kanban.internal.process.Executables;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "kanban map [-j N] [-0] [OPTIONS] -- PROGRAM [ARGUMENT]... [::: ITEM...]",
        description = {
            "The items follow :::, or are the lines of stdin. {} in an argument is the item; without {}, the item is added as the last argument. No shell sees it. Each job's output is printed whole, in the order of the items. It exits 0 if every job succeeded, else 1.",
            "It needs no board and leaves nothing behind. With --batch it uses the usual board, and the same command then runs only what has not succeeded. A job gets one attempt, unless --max-attempts says otherwise."
        },
        footer = {
            "kanban map -- gzip -9 ::: *.log",
            "find . -name '*.png' -print0 | kanban map -0 -j 8 -- convert {} {}.jpg",
            "kanban map --batch fetch --max-attempts 3 --timeout 1m -- curl -fsSO < urls.txt"
        })
public final class MapCommand extends Subcommand {
    private static final String ITEMS_FOLLOW = ":::";
    private static final String OWN_BATCH = "map";

    /** As a shell reports a program that wrote to a closed pipe. */
    private static final int READER_LEFT = 141;

    @Parameters(hidden = true, arity = "0..*")
    private List<String> misplaced = new ArrayList<>();

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            description = "The most jobs at once. Default: the number of cores.")
    private @Nullable Integer jobs;

    @Option(names = "-0", description = "NULs separate the items of stdin, as from find -print0.")
    private boolean nul;

    @Mixin
    private TaskOptions options = new TaskOptions();

    @Override
    protected boolean takesCommand() {
        return true;
    }

    @Override
    public int run(CommandContext call) throws IOException, InterruptedException {
        List<String> words = words(call);
        int split = words.indexOf(ITEMS_FOLLOW);
        List<String> argv = split < 0 ? words : words.subList(0, split);
        if (split < 0 && options.readsStdin()) {
            throw UsageChecks.error("stdin holds the items, so it cannot also hold a body or a payload");
        }
        UsageChecks.notBoth("-0", nul, "items after :::", split >= 0);
        Checks.atLeast("-j", jobs == null ? 1 : jobs, 1);
        List<Consumer<NewTask.Builder>> settings = new ArrayList<>();
        settings.add(task -> task.maxAttempts(1));
        settings.addAll(options.readWithoutCommand(call));
        Definition common = check(argv, settings);
        String batch = common.batch;
        if (batch == null && isMissing(call, argv.get(0), common)) {
            String message = "the program '" + argv.get(0) + "' is not on your PATH";
            return call.fail(new Failure(ExitCode.NOT_ALL_WELL, "no_program", message, null));
        }
        if (split < 0 && call.invocation().terminal().onStdin()) {
            call.notice("reading the items from the terminal, one to a line; Ctrl-D ends them");
        }
        try (MapItems items = split < 0
                ? MapItems.reading(call.invocation().in(), nul)
                : MapItems.of(words.subList(split + 1, words.size()))) {
            if (!items.awaitFirst()) {
                return ExitCode.OK;
            } else if (batch != null) {
                LockFile.requireUsable(call);
                LockFile.of(call.boardToWrite()).usableStatus();
                return runJobs(call, argv, settings, items, batch, null);
            }
            settings.add(task -> task.batch(OWN_BATCH));
            try (ScratchBoard scratch = ScratchBoard.open(call)) {
                return runJobs(call, argv, settings, items, OWN_BATCH, scratch);
            }
        }
    }

    private List<String> words(CommandContext call) {
        List<String> words = call.command();
        if (words == null || words.isEmpty() || words.get(0).equals(ITEMS_FOLLOW) || !misplaced.isEmpty()) {
            throw new InvalidInputException(
                    "usage", "map needs its program after --", "Such as: kanban map -- gzip -9 ::: a.log b.log");
        }
        if (words.indexOf(ITEMS_FOLLOW) != words.lastIndexOf(ITEMS_FOLLOW)) {
            throw new InvalidInputException(
                    "usage",
                    "::: may be given once",
                    "For every combination of several lists, use a pipeline's matrix.");
        }
        return words;
    }

    /** Finds a bad option before any item is read, and returns what all of the jobs have in common. */
    private static Definition check(List<String> argv, List<Consumer<NewTask.Builder>> settings) {
        NewTask.Builder draft = NewTask.builder().command(argv);
        settings.forEach(setting -> setting.accept(draft));
        Definition common = Definition.of(draft.build());
        if (common.key != null && !common.key.contains(ItemLines.PLACEHOLDER)) {
            throw UsageChecks.error("--key must hold {}, or every item would name the same task");
        }
        boolean worktree = common.workspace != null && !common.workspace.equals("scratch");
        if (common.batch == null && (common.triage || common.review || worktree || !common.parents.isEmpty())) {
            throw UsageChecks.error("--after, --triage, --review and worktrees need a board that lasts: add --batch");
        }
        return common;
    }

    /** Saves the user one error for each item. A relative path is left to the jobs, which may start elsewhere. */
    private static boolean isMissing(CommandContext call, String program, Definition common) {
        String path = common.env.getOrDefault(
                "PATH", call.invocation().environment().getOrDefault("PATH", Executables.DEFAULT_PATH));
        return !program.contains("/")
                && !program.contains(ItemLines.PLACEHOLDER)
                && Stream.of(path.split(":", -1)).allMatch(entry -> entry.startsWith("/"))
                && Executables.find(program, path, call.invocation().directory().toFile())
                        .isEmpty();
    }

    private int runJobs(
            CommandContext call,
            List<String> argv,
            List<Consumer<NewTask.Builder>> settings,
            MapItems items,
            String batch,
            @Nullable ScratchBoard scratch)
            throws IOException, InterruptedException {
        options.notBefore(call).ifPresent(time -> settings.add(task -> task.notBefore(time)));
        DispatcherSettings usual = DispatcherHost.settings(call, jobs, List.of(), batch, null, null);
        BatchProgress progress = BatchProgress.barOnly(call);
        MapOutput output = new MapOutput(call, scratch, progress);
        MapJobs map = new MapJobs(call, items, new MapTasks(call, argv, settings, scratch == null), output);
        boolean ended = false;
        int whenStopped;
        try (DispatcherHost host = new DispatcherHost(call, StopMode.KILL, StopMode.KILL)) {
            try {
                BatchRun run = new BatchRun(call, scratch == null ? usual : usual.forScratchBoard(), batch, progress);
                ended = map.start() || run.run(host, map, null).isPresent();
            } finally {
                if (!ended) {
                    host.kill();
                    map.cancelRest(scratch == null);
                }
            }
            whenStopped = host.signal().map(Signals.Signal::exitCode).orElse(ExitCode.NOT_ALL_WELL);
            map.printRest();
        } catch (Output.Lost lost) {
            if (scratch != null && lost.readerLeft()) {
                return READER_LEFT;
            }
            throw lost;
        }
        boolean allDone = output.summarize(ended, scratch == null);
        map.rethrowBadInput();
        return !ended ? whenStopped : allDone ? ExitCode.OK : ExitCode.NOT_ALL_WELL;
    }
}
