package io.kanban;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.NameSet;
import io.kanban.internal.model.Variables;
import io.kanban.internal.text.Argv;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import io.kanban.internal.text.WorkspaceChecks;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The definition of a task. A builder checks each value as it is given, and throws {@link InvalidInputException}. */
public final class NewTask {
    private final Definition definition;

    private NewTask(Definition definition) {
        this.definition = definition;
    }

    /** Starts a task with this title. */
    public static Builder titled(String title) {
        Required.argument("title", title);
        return builder().title(title);
    }

    /** Starts a task, which needs a title or a command. */
    public static Builder builder() {
        return new Builder(new Definition());
    }

    /** A builder that holds this definition. */
    public Builder toBuilder() {
        return new Builder(definition.copy());
    }

    static {
        Definition.shareWith(NewTask::new, task -> task.definition);
    }

    /** One line that says what the task is. */
    public String title() {
        return definition.title;
    }

    /** The name that deduplicates the task. */
    public Optional<String> key() {
        return Optional.ofNullable(definition.key);
    }

    /** The longer description. */
    public Optional<String> body() {
        return Optional.ofNullable(definition.body);
    }

    /** The queue. */
    public String lane() {
        return definition.lane;
    }

    /** The kind of job, which decides who claims it. */
    public Optional<String> type() {
        return Optional.ofNullable(definition.type);
    }

    /** Higher goes first. */
    public int priority() {
        return definition.priority;
    }

    /** Free tags, for filtering. */
    public List<String> labels() {
        return definition.labels;
    }

    /** The group of tasks that it belongs to. */
    public Optional<String> batch() {
        return Optional.ofNullable(definition.batch);
    }

    /** The program and its arguments; empty if it has none. */
    public List<String> command() {
        return definition.command;
    }

    /** The task's own working directory. */
    public Optional<String> cwd() {
        return Optional.ofNullable(definition.cwd);
    }

    /** The worker's input. */
    public Optional<String> payload() {
        return Optional.ofNullable(definition.payload);
    }

    /** The ids or keys of the parents that must be done first. */
    public List<String> after() {
        return parents(true);
    }

    /** The ids or keys of the parents that must have ended first, in any way. */
    public List<String> afterAny() {
        return parents(false);
    }

    /** The earliest start. */
    public Optional<Instant> notBefore() {
        return Optional.ofNullable(definition.notBefore).map(Instant::ofEpochMilli);
    }

    /** Variables added to a dispatched worker's environment. */
    public Map<String, String> env() {
        return definition.env;
    }

    /** The resources of which a run takes one slot each. */
    public List<String> resources() {
        return definition.resources;
    }

    /** Whether the task is an idea, which runs only once promoted. */
    public boolean triage() {
        return definition.triage;
    }

    /** Whether success leads to review before done. */
    public boolean review() {
        return definition.review;
    }

    /** Shell text that must exit 0 after the worker. */
    public Optional<String> verify() {
        return Optional.ofNullable(definition.verify);
    }

    /** The kind of workspace. */
    public Optional<String> workspace() {
        return Optional.ofNullable(definition.workspace);
    }

    /** The script that prepares a new workspace. */
    public Optional<String> setup() {
        return Optional.ofNullable(definition.setup);
    }

    /** The files that are copied into a new workspace. */
    public List<String> copy() {
        return definition.copy;
    }

    /** Whether what the worker leaves in its worktree is committed. */
    public boolean commit() {
        return definition.commit;
    }

    /** The task's own number of attempts, without its lane's default. */
    public OptionalInt maxAttempts() {
        Integer own = definition.maxAttempts;
        return own == null ? OptionalInt.empty() : OptionalInt.of(own);
    }

    /** The task's own back-off, without its lane's default. */
    public Optional<Duration> backoff() {
        return Optional.ofNullable(definition.backoffMillis).map(Duration::ofMillis);
    }

    /** The task's own timeout, without its lane's default. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(definition.timeoutMillis).map(Duration::ofMillis);
    }

    private List<String> parents(boolean mustSucceed) {
        return definition.parents.entrySet().stream()
                .filter(parent -> parent.getValue() == mustSucceed)
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * Builds a {@link NewTask}. Passing null removes a setting. Singular methods such as {@link #label} add to a list,
     * and plural ones such as {@link #labels} replace it.
     */
    public static final class Builder {
        private static final int MOST_NAMES = 1_000;

        private final Definition draft;
        private final NameSet labels;
        private final NameSet resources;
        private final Variables env;
        private final Set<String> namedAsNeeded = new HashSet<>();
        private @Nullable String script;

        private Builder(Definition draft) {
            this.draft = draft;
            labels = new NameSet("a task", "label", MOST_NAMES, draft.labels);
            resources = new NameSet("a task", "resource", MOST_NAMES, draft.resources);
            env = new Variables(draft.env);
        }

        /** One line of up to 1,024 characters; by default the command. */
        public Builder title(String title) {
            Required.argument("title", title);
            draft.title = Checks.title(title);
            return this;
        }

        /** A unique name, not all digits. Creating a task whose key exists returns that task. */
        public Builder key(@Nullable String key) {
            draft.key = key == null ? null : Checks.key(key);
            return this;
        }

        /** A description of up to 1 MiB. */
        public Builder body(@Nullable String body) {
            draft.body = body == null ? null : Checks.text("body", body);
            return this;
        }

        /** The queue; by default {@code default}. */
        public Builder lane(String lane) {
            Required.argument("lane", lane);
            draft.lane = Checks.name("lane", lane);
            return this;
        }

        /**
         * The kind of job. Unless the task has a command of its own, only a claim that names this type takes it, and
         * its lane's command does not apply.
         */
        public Builder type(@Nullable String type) {
            draft.type = type == null ? null : Checks.name("type", type);
            return this;
        }

        /** Higher goes first; by default 0. */
        public Builder priority(int priority) {
            draft.priority = priority;
            draft.priorityNamed = true;
            return this;
        }

        /** Adds a label. */
        public Builder label(String label) {
            Required.argument("label", label);
            labels.add(label);
            return this;
        }

        /** Replaces the labels. */
        public Builder labels(List<String> labels) {
            Required.argument("labels", labels);
            this.labels.clear();
            labels.forEach(this::label);
            return this;
        }

        /** In batch {@code B}, key {@code k} is stored as {@code B/k}, and a parent's key tries {@code B/k} first. */
        public Builder batch(@Nullable String batch) {
            draft.batch = batch == null ? null : Checks.name("batch", batch);
            return this;
        }

        /**
         * A program and its arguments, which the dispatcher runs without a shell. An empty list removes the command.
         */
        public Builder command(List<String> argv) {
            Required.argument("argv", argv);
            draft.command = Checks.command(argv);
            script = null;
            return this;
        }

        /** Text for the dispatcher to run with {@code sh -c}. */
        public Builder shell(String text) {
            Required.argument("text", text);
            return command(List.of("sh", "-c", Checks.someText("shell", text)));
        }

        /**
         * A script for the dispatcher to run with {@code bash -e -o pipefail}, so that it fails at the first command
         * that does. Its first line is the default title.
         */
        public Builder run(String script) {
            Required.argument("script", script);
            command(Argv.ofScript(Checks.someText("run", script)));
            this.script = script;
            return this;
        }

        /** Where the worker starts. A relative path is taken from this process's directory. */
        public Builder cwd(@Nullable Path directory) {
            draft.cwd = directory == null ? null : directory.toAbsolutePath().toString();
            return this;
        }

        /** Where the worker starts if neither the task nor its lane says; by default this process's directory. */
        public Builder createdFrom(Path directory) {
            Required.argument("directory", directory);
            draft.createdFrom = directory.toAbsolutePath().toString();
            return this;
        }

        /** The worker's input, up to 1 MiB. */
        public Builder payload(@Nullable String payload) {
            draft.payload = payload == null ? null : Checks.text("payload", payload);
            return this;
        }

        /** Adds a parent that must be done first. */
        public Builder after(long id) {
            return after(Long.toString(Checks.atLeast("after", id, 1)));
        }

        /** Adds a parent that must be done first, by key or id. */
        public Builder after(String idOrKey) {
            Required.argument("idOrKey", idOrKey);
            String reference = Checks.reference("after", idOrKey);
            namedAsNeeded.add(reference);
            draft.addParent(reference, true);
            return this;
        }

        /** Adds a parent that must have ended first, in any way. */
        public Builder afterAny(long id) {
            return afterAny(Long.toString(Checks.atLeast("after_any", id, 1)));
        }

        /**
         * Adds a parent that must have ended first, in any way, by key or id. If the same parent is also given to
         * {@link #after}, it must succeed.
         */
        public Builder afterAny(String idOrKey) {
            Required.argument("idOrKey", idOrKey);
            String reference = Checks.reference("after_any", idOrKey);
            draft.addParent(reference, namedAsNeeded.contains(reference));
            return this;
        }

        /** Removes every parent. */
        public Builder noParents() {
            draft.parents.clear();
            namedAsNeeded.clear();
            return this;
        }

        /** The earliest start. */
        public Builder notBefore(@Nullable Instant time) {
            draft.notBefore =
                    time == null ? null : Checks.time("not_before", time).toEpochMilli();
            return this;
        }

        /** How many attempts it may use; by default its lane's, else 3. */
        public Builder maxAttempts(@Nullable Integer attempts) {
            draft.maxAttempts = attempts == null ? null : (int) Checks.atLeast("max_attempts", attempts, 1);
            return this;
        }

        /** The first pause between attempts, which then doubles; by default its lane's, else a second. */
        public Builder backoff(@Nullable Duration backoff) {
            draft.backoffMillis = backoff == null
                    ? null
                    : Checks.notNegative("backoff", backoff).toMillis();
            return this;
        }

        /** The longest that an attempt may take; by default its lane's, else no limit. */
        public Builder timeout(@Nullable Duration timeout) {
            draft.timeoutMillis =
                    timeout == null ? null : Checks.positive("timeout", timeout).toMillis();
            return this;
        }

        /** Sets a variable for a dispatched worker; null removes it. {@code KANBAN_*} is refused. */
        public Builder env(String name, @Nullable String value) {
            Required.argument("name", name);
            env.set(name, value);
            return this;
        }

        /** Removes every variable. */
        public Builder noEnv() {
            env.clear();
            return this;
        }

        /** Adds a resource of which each run takes one slot. */
        public Builder resource(String resource) {
            Required.argument("resource", resource);
            resources.add(resource);
            return this;
        }

        /** Replaces the resources. */
        public Builder resources(List<String> resources) {
            Required.argument("resources", resources);
            this.resources.clear();
            resources.forEach(this::resource);
            return this;
        }

        /** Whether the task is an idea, which runs only once promoted. */
        public Builder triage(boolean triage) {
            draft.triage = triage;
            return this;
        }

        /** Whether success leads to review before done. */
        public Builder review(boolean review) {
            draft.review = review;
            return this;
        }

        /** Shell text that the dispatcher runs after the worker, and that must exit 0. The task needs a command. */
        public Builder verify(@Nullable String shellText) {
            draft.verify = shellText == null ? null : Checks.someText("verify", shellText);
            return this;
        }

        /** {@code scratch}, {@code worktree}, {@code worktree:REF}, {@code worktree:task:ID} or {@code worktree:parents}. */
        public Builder workspace(@Nullable String workspace) {
            draft.workspace = workspace == null ? null : Checks.workspace(workspace);
            draft.workspaceNamed = true;
            return this;
        }

        /** Shell text of up to 64 KiB that runs before the worker, once in each new workspace. */
        public Builder setup(@Nullable String shellText) {
            draft.setup = shellText == null ? null : WorkspaceChecks.setup(shellText);
            return this;
        }

        /** Replaces the paths, up to 100 and relative to the project, that are copied into a new workspace. */
        public Builder copy(List<String> paths) {
            Required.argument("paths", paths);
            draft.copy = WorkspaceChecks.copy(paths);
            return this;
        }

        /** Whether the dispatcher commits what the worker left in its worktree, before any verification. */
        public Builder commit(boolean commit) {
            draft.commit = commit;
            return this;
        }

        /** The definition. */
        public NewTask build() {
            draft.labels = labels.toList();
            draft.resources = resources.toList();
            draft.env = env.toMap();
            Definition built = draft.completed();
            if (draft.title.isEmpty() && script != null) {
                built.title = Argv.titleOfScript(script);
            }
            return new NewTask(built);
        }
    }
}
