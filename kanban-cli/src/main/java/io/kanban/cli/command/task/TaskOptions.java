package io.kanban.cli.command.task;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.cli.command.BuilderEdits;
import io.kanban.cli.command.EnvOptions;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.time.Times;
import io.kanban.format.time.Zone;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The fields that {@code create} sets and {@code edit} changes. */
public final class TaskOptions {
    @Option(names = "--body", paramLabel = "TEXT", description = "A longer description.")
    private @Nullable String body;

    @Option(names = "--body-file", paramLabel = "FILE", description = "The body from a file; - is stdin.")
    private @Nullable String bodyFile;

    @Option(names = "--lane", paramLabel = "LANE", description = "The queue. Default: default.")
    private @Nullable String lane;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "The kind of job. Only a claim that names it takes the task.")
    private @Nullable String type;

    @Option(names = "--priority", paramLabel = "N", description = "Higher goes first. Default: 0.")
    private @Nullable Integer priority;

    @Option(names = "--key", paramLabel = "KEY", description = "A unique name, usable wherever an id is.")
    private @Nullable String key;

    @Option(names = "--label", paramLabel = "LABEL", description = "A tag to filter by. Repeatable.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--batch",
            paramLabel = "BATCH",
            description = "A group to wait for and report on. Key k is stored as BATCH/k.")
    private @Nullable String batch;

    @Option(names = "--after", paramLabel = "ID", description = "Run once this task is done. Repeatable.")
    private List<String> after = new ArrayList<>();

    @Option(
            names = "--after-any",
            paramLabel = "ID",
            description = "Run once this task has ended in any way. Repeatable.")
    private List<String> afterAny = new ArrayList<>();

    @Option(
            names = "--not-before",
            paramLabel = "WHEN",
            description = "The earliest start: an ISO 8601 time, or a duration from now.")
    private @Nullable String notBefore;

    @Option(names = "--max-attempts", paramLabel = "N", description = "Default: the lane's, else 3.")
    private @Nullable Integer maxAttempts;

    @Option(
            names = "--backoff",
            paramLabel = "DURATION",
            description = "The first pause between attempts; it doubles. Default: the lane's, else 1s.")
    private @Nullable Duration backoff;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "The longest that an attempt may take. Default: the lane's, else none.")
    private @Nullable Duration timeout;

    @Option(names = "--payload", paramLabel = "TEXT", description = "Input for the worker.")
    private @Nullable String payload;

    @Option(names = "--payload-file", paramLabel = "FILE", description = "The payload from a file; - is stdin.")
    private @Nullable String payloadFile;

    @Option(
            names = "--cwd",
            paramLabel = "DIR",
            description = "Where the worker starts. Default: the lane's, else where the task was created.")
    private @Nullable String cwd;

    @Option(
            names = "--env",
            paramLabel = "NAME[=VALUE]",
            description = "A variable for the worker. Without a value, yours is copied. Repeatable.")
    private List<String> env = new ArrayList<>();

    @Option(
            names = "--resource",
            paramLabel = "NAME",
            description = "Each run takes one slot of this resource. Repeatable.")
    private List<String> resources = new ArrayList<>();

    @Option(names = "--triage", description = "An idea: it runs only once promoted.")
    private boolean triage;

    @Option(names = "--review", description = "Success leads to review, and dependants wait for approval.")
    private boolean review;

    @Option(
            names = "--workspace",
            paramLabel = "KIND",
            description = "scratch, worktree, worktree:REF, worktree:task:ID or worktree:parents.")
    private @Nullable String workspace;

    @Option(names = "--setup", paramLabel = "SCRIPT", description = "Shell text to run once in a new workspace.")
    private @Nullable String setup;

    @Option(
            names = "--copy",
            paramLabel = "PATH...",
            description = "Files of the project, such as .env, to copy into a new workspace. They are never committed.")
    private List<String> copy = new ArrayList<>();

    @Option(names = "--commit", description = "Commit what the worker leaves in its worktree, before verification.")
    private boolean commit;

    @Option(
            names = "--verify",
            paramLabel = "SCRIPT",
            description = "Shell text that must exit 0 after the worker, or the attempt fails.")
    private @Nullable String verify;

    @Option(names = "--shell", paramLabel = "SCRIPT", description = "The command, as text for sh -c.")
    private @Nullable String shell;

    @Option(
            names = "--run",
            paramLabel = "SCRIPT",
            description = "The command, as text for bash -e -o pipefail, which stops at the first failure.")
    private @Nullable String script;

    public boolean readsStdin() {
        return "-".equals(bodyFile) || "-".equals(payloadFile);
    }

    /** Reads any files now, and returns one step for each field that was given, the start time aside. */
    public List<Consumer<NewTask.Builder>> read(CommandContext call) {
        BuilderEdits<NewTask.Builder> steps = new BuilderEdits<>();
        UsageChecks.notBoth("--run", script != null, "--shell", shell != null);
        UsageChecks.notBoth("--run", script != null, "a command after --", call.command() != null);
        steps.ifGiven(UsageChecks.command(call, shell), NewTask.Builder::command);
        steps.ifGiven(script, NewTask.Builder::run);
        steps.list().addAll(readSettings(call));
        return steps.list();
    }

    /** Like {@link #read}, for a caller that makes each task's command out of the words after {@code --}. */
    public List<Consumer<NewTask.Builder>> readWithoutCommand(CommandContext call) {
        if (shell != null || script != null) {
            throw new InvalidInputException(
                    "usage",
                    "--shell and --run cannot be given an item",
                    "For a script, pass the item as an argument: -- sh -c 'gzip \"$1\"' sh {}");
        }
        return readSettings(call);
    }

    private List<Consumer<NewTask.Builder>> readSettings(CommandContext call) {
        if ("-".equals(bodyFile) && "-".equals(payloadFile)) {
            throw UsageChecks.error("--body-file and --payload-file cannot both read stdin");
        }
        if (notBefore != null) {
            Checks.time(
                    "--not-before",
                    Times.parse(
                            "--not-before",
                            notBefore,
                            Instant.EPOCH,
                            Zone.of(call.invocation().environment())));
        }
        BuilderEdits<NewTask.Builder> steps = new BuilderEdits<>();
        steps.ifGiven(lane, NewTask.Builder::lane);
        steps.ifGiven(type, NewTask.Builder::type);
        steps.ifGiven(priority, NewTask.Builder::priority);
        steps.ifGiven(key, NewTask.Builder::key);
        steps.ifGiven(batch, NewTask.Builder::batch);
        steps.ifGiven(maxAttempts, NewTask.Builder::maxAttempts);
        steps.ifGiven(backoff, NewTask.Builder::backoff);
        steps.ifGiven(timeout, NewTask.Builder::timeout);
        steps.ifGiven(cwd == null ? null : call.path("--cwd", cwd), NewTask.Builder::cwd);
        steps.ifGiven(triage ? Boolean.TRUE : null, NewTask.Builder::triage);
        steps.ifGiven(review ? Boolean.TRUE : null, NewTask.Builder::review);
        steps.ifGiven(workspace, NewTask.Builder::workspace);
        steps.ifGiven(setup, NewTask.Builder::setup);
        steps.ifGiven(copy.isEmpty() ? null : copy, NewTask.Builder::copy);
        steps.ifGiven(commit ? Boolean.TRUE : null, NewTask.Builder::commit);
        steps.ifGiven(verify, NewTask.Builder::verify);
        steps.each(labels, NewTask.Builder::label);
        steps.each(after, NewTask.Builder::after);
        steps.each(afterAny, NewTask.Builder::afterAny);
        steps.each(resources, NewTask.Builder::resource);
        EnvOptions.read(call, env).forEach((name, value) -> steps.list().add(task -> task.env(name, value)));
        steps.ifGiven(UsageChecks.textOrFile(call, "--body", body, bodyFile), NewTask.Builder::body);
        steps.ifGiven(UsageChecks.textOrFile(call, "--payload", payload, payloadFile), NewTask.Builder::payload);
        return steps.list();
    }

    /** The start time. A duration counts from the board's clock, so this opens the board. */
    public Optional<Instant> notBefore(CommandContext call) {
        return notBefore == null
                ? Optional.empty()
                : Optional.of(Times.parse(
                        "--not-before",
                        notBefore,
                        call.now(),
                        Zone.of(call.invocation().environment())));
    }
}
