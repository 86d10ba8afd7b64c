package io.kanban.internal.model;

import io.kanban.NewTask;
import io.kanban.internal.text.Checks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a user sets on a task. {@link NewTask} wraps one, so that these fields stay out of the public API.
 * Each field needs a {@link DefinitionField}, and its value must be immutable, because copies share it.
 */
public final class Definition implements Cloneable {
    /** The prefix of a workspace that branches from another task. That task's id or key follows; once stored, its id. */
    public static final String TASK_WORKTREE = "worktree:task:";

    /** The workspace that starts from the merge of the parents' branches. */
    public static final String PARENTS_WORKTREE = "worktree:parents";

    /** The variables that carry a trace. They say who asked for a task, so a repeated request may differ in them. */
    public static final Set<String> TRACE_VARIABLES = Set.of("TRACEPARENT", "TRACESTATE", "BAGGAGE", "B3");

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
    public @Nullable String type;
    public @Nullable String setup;
    public List<String> copy = List.of();
    public boolean commit;
    /** Whether the builder's workspace method was called, even with the value that the task had already. */
    public boolean workspaceNamed;

    /** Whether the builder's priority method was called. If not, a subtask takes its spawner's. */
    public boolean priorityNamed;

    /** While a subtask is created: what its siblings' keys start with, which a parent's key tries first. */
    public @Nullable String keyScope;

    /** While a subtask is created: its definition before it took anything from its spawner. */
    public @Nullable Definition asSpawned;

    /** Each parent's id or key, and whether it must succeed. A stored task's parents are edges, and not here. */
    public Map<String, Boolean> parents = new LinkedHashMap<>();

    /** {@link NewTask} calls this once, to let internal code wrap and unwrap definitions without a public method. */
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

    /** Whether this request for a task differs from the task that has its key. */
    public boolean differsFrom(Definition stored) {
        List<DefinitionField> fields = DefinitionField.differing(this, stored);
        return !fields.isEmpty()
                && !(fields.equals(List.of(DefinitionField.ENV))
                        && envWithoutTrace().equals(stored.envWithoutTrace()));
    }

    private Map<String, String> envWithoutTrace() {
        Map<String, String> variables = new TreeMap<>(env);
        variables.keySet().removeAll(TRACE_VARIABLES);
        return variables;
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

    /** Cloning copies every field, so that a new one cannot be forgotten here. */
    public Definition copy() {
        try {
            Definition copy = (Definition) clone();
            copy.parents = new LinkedHashMap<>(parents);
            return copy;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
