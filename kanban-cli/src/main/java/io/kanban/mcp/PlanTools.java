package io.kanban.mcp;

import io.kanban.CreatedTask;
import io.kanban.InvalidInputException;
import io.kanban.Lane;
import io.kanban.NewTask;
import io.kanban.RetryOptions;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.format.ParentReference;
import io.kanban.format.field.Approvals;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.field.TaskFields;
import io.kanban.format.field.Values;
import io.kanban.format.json.Json;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools that add, change and move tasks. */
final class PlanTools {
    private static final int MOST_TASKS = 1_000;
    private static final List<String> MOVES =
            List.of("promote", "unblock", "request_changes", "retry", "cancel", "archive", "approve", "signal");

    private final McpSession session;
    private final TriggerGuard triggers;

    PlanTools(McpSession session) {
        this.session = session;
        triggers = new TriggerGuard(session);
    }

    List<Tool> tools() {
        return List.of(
                new Tool(
                        "create_tasks",
                        Tool.Effect.ADDS,
                        "Adds tasks, all or none. They may name each other's keys in after and after_any, in any"
                                + " order. A task whose key exists is returned unchanged.",
                        List.of(
                                ToolParameter.of("tasks", "array", "The tasks. Each needs a title.")
                                        .with(
                                                "items",
                                                ToolParameter.objectSchema(TaskParameters.TO_CREATE, session.permits()))
                                        .required(),
                                ToolParameter.flag(
                                        "subtasks",
                                        "Make them subtasks of the task you hold. Its dependants wait for them, or you can, with await_task."),
                                ToolParameter.task("id", "For subtasks: that task, if you hold several."),
                                McpSession.TOKEN),
                        this::create),
                new Tool(
                        "edit_task",
                        Tool.Effect.CHANGES,
                        "Changes the fields given; null resets an optional one. Lists are replaced, but after and after_any add"
                                + " parents or change their kind. Of a running task only title, body, labels and priority can change.",
                        Stream.of(
                                        List.of(ToolParameter.task("id", "The task's id or key.")
                                                .required()),
                                        TaskParameters.TO_EDIT,
                                        List.of(
                                                ToolParameter.task(
                                                        "unlink", "Instead: the id or key of a parent to remove."),
                                                ToolParameter.whole(
                                                        "if_version", "Refuse unless this is still its version.")))
                                .flatMap(List::stream)
                                .toList(),
                        this::edit),
                new Tool(
                        "move_task",
                        Tool.Effect.CHANGES,
                        "Moves a task as an operator: promote from triage; unblock with the answer to its question;"
                                + " request_changes in review; retry if failed or cancelled; cancel; archive if ended; signal, to end its wait.",
                        List.of(
                                ToolParameter.task("id", "The task's id or key.")
                                        .required(),
                                ToolParameter.text("action", "The move.")
                                        .with("enum", offeredMoves())
                                        .required(),
                                ToolParameter.text(
                                        "comment", "For unblock, the answer. For request_changes, the reason."),
                                ToolParameter.text("signal", "For signal: its name."),
                                ToolParameter.text("payload", "For signal: text for the task."),
                                ToolParameter.texts("at", "For request_changes: FILE:LINE places to quote."),
                                ToolParameter.flag(
                                                "merge", "For approve: merge its worktree, if its verify passes there.")
                                        .behind(Permit.APPROVE),
                                ToolParameter.flag("squash", "For merge: land it as one commit.")
                                        .behind(Permit.APPROVE),
                                ToolParameter.text("into", "For merge: the branch. Default: where it started.")
                                        .behind(Permit.APPROVE),
                                ToolParameter.flag("force", "For retry: run a done task again.")
                                        .behind(Permit.FORCE),
                                ToolParameter.flag(
                                                "downstream", "For retry, with force: also rerun what depends on it.")
                                        .behind(Permit.FORCE),
                                ToolParameter.flag("fresh", "For retry: forget its steps, signals and workspace.")
                                        .behind(Permit.FORCE)),
                        this::move));
    }

    private RetryOptions retryOptions(RequestArguments given, long id) {
        if (given.flag("downstream") && !given.flag("force")) {
            throw Checks.invalid("downstream reruns tasks that are done, so it needs force");
        }
        RetryOptions options = session.forces(given, id) ? RetryOptions.none().force() : RetryOptions.none();
        options = given.flag("downstream") ? options.downstream() : options;
        return given.flag("fresh") ? options.fresh() : options;
    }

    private List<String> offeredMoves() {
        return MOVES.stream()
                .filter(move -> !move.equals("approve") || session.permits().contains(Permit.APPROVE))
                .toList();
    }

    private String create(RequestArguments given) {
        if (!(given.value("tasks").orElseThrow() instanceof List<?> items)
                || items.isEmpty()
                || items.size() > MOST_TASKS) {
            throw Checks.invalid("tasks must be an array of 1 to " + MOST_TASKS + " objects");
        }
        TaskFields fields = session.taskFields();
        List<NewTask> tasks = new ArrayList<>();
        for (Object item : items) {
            try {
                if (!(item instanceof Map<?, ?> members)) {
                    throw Checks.invalid("a task must be an object, like {\"title\": \"…\"}");
                }
                NewTask task = fields.create(ToolParameter.check(members, TaskParameters.TO_CREATE, session.permits())
                        .all());
                triggers.checkCreate(task);
                tasks.add(task);
            } catch (InvalidInputException e) {
                throw InputErrors.at("tasks[" + tasks.size() + "]", e);
            }
        }
        if (!given.flag("subtasks")
                && (given.value("id").isPresent() || given.value("token").isPresent())) {
            throw Checks.invalid("id and token go only with subtasks");
        }
        List<CreatedTask> created = given.flag("subtasks")
                ? session.claims().spawnAll(session.claim(given), tasks)
                : session.tasks().createAll(tasks);
        return ToolReplies.object(out -> Json.array(out, "tasks", created, (json, task) -> {
            json.writeStartObject().writeNumberProperty("id", task.id());
            task.key().ifPresent(key -> json.writeStringProperty("key", key));
            json.writeStringProperty("status", task.status().toString());
            json.writeBooleanProperty("created", task.created());
            if (task.differs()) {
                json.writeBooleanProperty("differs", true);
            }
            json.writeEndObject();
        }));
    }

    private String edit(RequestArguments given) {
        long id = session.id(given);
        triggers.checkEdit(session.tasks().get(id));
        given.text("lane").ifPresent(triggers::checkLane);
        Optional<String> parent = given.text("unlink");
        if (parent.isPresent()) {
            if (!given.except("id", "unlink").isEmpty()) {
                throw Checks.invalid("unlink takes a call of its own, with no other field but id");
            }
            session.requireNoReviewAbove(session.id(parent.get()), "unlinking");
            return ToolReplies.changed(session.tasks().unlink(session.id(parent.get()), id));
        }
        Map<String, @Nullable Object> changes = given.except("id", "if_version", "unlink");
        if (changes.isEmpty()) {
            throw Checks.invalid("no field to change is given");
        }
        for (String name : List.of("after", "after_any")) {
            if (changes.containsKey(name) && changes.get(name) == null) {
                throw new InvalidInputException(
                        "invalid_input", name + " cannot be reset", "Remove each parent with unlink.");
            }
        }
        given.value("after_any")
                .ifPresent(parents -> requireMayLoosen(session.tasks().get(id), parents));
        if (changes.containsKey("review") && !given.flag("review")) {
            session.requireApprover(id, "turning review off");
        }
        if (changes.containsKey("lane") && leavesReview(id, given.text("lane").orElse("default"))) {
            session.requireApprover(id, "moving a task out of the lane that reviews or verifies it");
        }
        TaskFields fields = session.taskFields();
        Consumer<NewTask.Builder> change = task -> fields.change(task, changes);
        return ToolReplies.changed(given.whole("if_version", 0, Long.MAX_VALUE)
                .map(version -> session.tasks().editIfVersion(id, version, change))
                .orElseGet(() -> session.tasks().edit(id, change)));
    }

    /** Whether a reviewed task would lose its review in this lane, or the check that its merge has to pass. */
    private boolean leavesReview(long id, String name) {
        Task task = session.tasks().get(id);
        Optional<Lane> lane = session.board().lanes().list().stream()
                .filter(other -> other.name().equals(name))
                .findFirst();
        boolean keepsReview =
                task.definition().review() || lane.filter(Lane::review).isPresent();
        boolean keepsCheck = task.verify().isEmpty()
                || task.definition().verify().isPresent()
                || task.verify().equals(lane.flatMap(Lane::verify));
        return task.review() && !(keepsReview && keepsCheck);
    }

    private void requireMayLoosen(Task task, Object parents) {
        for (String reference : Values.references("after_any", parents)) {
            ParentReference.find(session.tasks(), task, reference)
                    .filter(task.after()::contains)
                    .ifPresent(needed -> session.requireNoReviewAbove(needed, "no longer needing"));
        }
    }

    private String move(RequestArguments given) {
        String action = given.text("action").orElseThrow();
        Optional<String> comment = given.text("comment");
        if (comment.isPresent()
                && !action.equals("unblock")
                && !action.equals("request_changes")
                && !action.equals("approve")) {
            throw new InvalidInputException(
                    "invalid_input",
                    "comment goes only with unblock, request_changes and approve",
                    "Use comment_task.");
        }
        for (String option : List.of("force", "downstream", "fresh")) {
            if (given.flag(option) && !action.equals("retry")) {
                throw Checks.invalid(option + " goes only with retry");
            }
        }
        if (!action.equals("signal")
                && (given.value("signal").isPresent() || given.value("payload").isPresent())) {
            throw Checks.invalid("signal and payload go only with the action signal");
        }
        if (!given.texts("at").isEmpty() && !action.equals("request_changes")) {
            throw Checks.invalid("at goes only with request_changes");
        }
        if (!action.equals("approve") && Approvals.read(given).merges()) {
            throw Checks.invalid("merge goes only with approve");
        }
        long id = session.id(given);
        List<Long> ids = List.of(id);
        Tasks tasks = session.tasks();
        if (MOVES.contains(action)) {
            triggers.checkLane(tasks.get(id).lane());
        }
        return ToolReplies.changed(
                switch (action) {
                    case "promote" -> tasks.promote(ids).get(0);
                    case "unblock" -> tasks.unblock(ids, comment.orElse(null)).get(0);
                    case "cancel" -> tasks.cancel(ids).get(0);
                    case "signal" -> {
                        tasks.signal(
                                id,
                                given.requiredText("signal"),
                                given.textOrJson("payload").orElse(null));
                        yield tasks.get(id);
                    }
                    case "archive" -> tasks.archive(ids).get(0);
                    case "retry" -> tasks.retry(ids, retryOptions(given, id)).get(0);
                    case "request_changes" ->
                        session.board()
                                .reviews()
                                .requestChanges(
                                        id,
                                        comment.orElseThrow(() -> Checks.invalid("request_changes needs a comment")),
                                        given.texts("at"));
                    case "approve" -> {
                        session.requireApprover(id, "approve");
                        yield session.board()
                                .reviews()
                                .approve(ids, Approvals.read(given))
                                .get(0);
                    }
                    default ->
                        throw new InvalidInputException(
                                "invalid_input",
                                "action '" + Checks.storable(action, 60) + "' is not a move",
                                "Use one of: " + String.join(", ", offeredMoves()) + ".");
                });
    }
}
