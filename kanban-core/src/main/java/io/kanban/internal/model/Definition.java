package io.kanban.internal.model;

import io.kanban.NewTask;
import io.kanban.internal.text.Checks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a user says about a task: the inside of a {@link NewTask}, which keeps these fields out of the public API. */
public final class Definition {
    /** Starts a workspace that branches from another task. An id or a key follows; in a stored task, always the id. */
    public static final String TASK_WORKTREE = "worktree:task:";

    private static volatile @Nullable Function<Definition, NewTask> wrap;
    private static volatile @Nullable Function<NewTask, Definition> unwrap;

    public String title = "";
    public @Nullable String key;
    public @Nullable String body;
    public String lane = "default";
    public int priority;
    public List<String> labels = List.of();
    public @Nullable String batch;
    public List<String> command = List.of();
    public @Nullable String cwd;
    public @Nullable String createdFrom;
    public @Nullable String payload;
    public @Nullable Long notBefore;
    public @Nullable Integer maxAttempts;
    public @Nullable Long backoffMillis;
    public @Nullable Long timeoutMillis;
    public Map<String, String> env = Map.of();
    public List<String> resources = List.of();
    public boolean triage;
    public boolean review;
    public @Nullable String verify;
    public @Nullable String workspace;
    /** Whether a builder was told the workspace, even if only what it had already. */
    public boolean workspaceNamed;

    /** Each parent's id or key, and whether it must succeed. A stored task's parents are edges, and not here. */
    public final Map<String, Boolean> parents = new LinkedHashMap<>();

    /** Called once by {@link NewTask}. */
    public static void shareWith(Function<Definition, NewTask> wrapper, Function<NewTask, Definition> unwrapper) {
        wrap = wrapper;
        unwrap = unwrapper;
    }

    /** The task's fields, which the caller must not change. */
    public static Definition of(NewTask task) {
        return Objects.requireNonNull(unwrap).apply(task);
    }

    public NewTask toNewTask() {
        if (wrap == null) {
            NewTask.builder(); // Initialises the class, which calls shareWith.
        }
        return Objects.requireNonNull(wrap).apply(this);
    }

    public void addParent(String reference, boolean mustSucceed) {
        parents.put(reference, mustSucceed);
        if (parents.size() > Checks.MAX_PARENTS) {
            throw Checks.invalid("a task may have at most 10,000 parents");
        }
    }

    /** The id or key of the task whose branch this task's worktree starts from. */
    public Optional<String> baseTask() {
        return workspace != null && workspace.startsWith(TASK_WORKTREE)
                ? Optional.of(workspace.substring(TASK_WORKTREE.length()))
                : Optional.empty();
    }

    /** A copy with its title filled in. */
    public Definition completed() {
        Definition copy = copy();
        if (title.isEmpty()) {
            if (command.isEmpty()) {
                throw Checks.invalid("a task needs a title or a command");
            }
            boolean shell = command.size() == 3 && command.subList(0, 2).equals(List.of("sh", "-c"));
            String spelled = shell ? command.get(2) : String.join(" ", command);
            copy.title = Checks.title(Checks.storable(spelled.strip(), Checks.MAX_LINE_CHARS));
        }
        return copy;
    }

    public Definition copy() {
        Definition copy = new Definition();
        copy.title = title;
        copy.key = key;
        copy.body = body;
        copy.lane = lane;
        copy.priority = priority;
        copy.labels = labels;
        copy.batch = batch;
        copy.command = command;
        copy.cwd = cwd;
        copy.createdFrom = createdFrom;
        copy.payload = payload;
        copy.notBefore = notBefore;
        copy.maxAttempts = maxAttempts;
        copy.backoffMillis = backoffMillis;
        copy.timeoutMillis = timeoutMillis;
        copy.env = env;
        copy.resources = resources;
        copy.triage = triage;
        copy.review = review;
        copy.verify = verify;
        copy.workspace = workspace;
        copy.workspaceNamed = workspaceNamed;
        copy.parents.putAll(parents);
        return copy;
    }
}
