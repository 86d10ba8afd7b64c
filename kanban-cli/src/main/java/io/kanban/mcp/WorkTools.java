package io.kanban.mcp;

import io.kanban.Claim;
import io.kanban.ClaimLostException;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Comment;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.WaitAnswer;
import io.kanban.format.Releases;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.field.WaitFields;
import io.kanban.format.json.FlowJson;
import io.kanban.format.json.Json;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The tools of a worker: take a task, and report on it. */
final class WorkTools {
    static final String CLAIM = "claim_task";
    static final String WAIT = "wait";

    private static final String FAIL = "fail_task";

    private static final ToolParameter FORCE =
            ToolParameter.flag("force", "Override whoever holds the task.").behind(Permit.FORCE);
    private static final ToolParameter LEASE =
            ToolParameter.text("lease", "How long the claim lasts without a heartbeat, like 30m. Default: 15m.");

    private final McpSession session;
    private final TriggerGuard triggers;

    WorkTools(McpSession session) {
        this.session = session;
        triggers = new TriggerGuard(session);
    }

    List<Tool> tools() {
        return List.of(
                new Tool(
                        CLAIM,
                        Tool.Effect.ADDS,
                        "Takes the next ready task, or the one named, and returns its context. Finish with"
                                + " complete_task, fail_task, block_task or release_task.",
                        List.of(
                                ToolParameter.task("id", "A task's id or key. Default: the best ready task."),
                                ToolParameter.texts("lanes", "Take only from these. Default: any lane."),
                                ToolParameter.texts("types", "Take only these. Default: tasks without a type."),
                                ToolParameter.text(WAIT, "How long to wait for a task, like 30s. Default: not at all."),
                                LEASE,
                                ToolParameter.text("worker", "Your name, for the history.")),
                        this::claim),
                report(
                        "heartbeat_task",
                        "Renews your claim during long work. An error means that the task is no longer yours: stop.",
                        this::heartbeat,
                        ToolParameter.text("note", "Progress, for the history."),
                        ToolParameter.whole("done", "Units of work done so far, for the board."),
                        ToolParameter.whole("total", "Units in all."),
                        LEASE),
                report(
                        "complete_task",
                        "Reports success.",
                        ending((claim, given) -> session.claims()
                                .complete(claim, given.textOrJson("result").orElse(null))),
                        ToolParameter.text("result", "What you did and found. The tasks that follow read this.")),
                report(
                        FAIL,
                        "Reports a failed attempt. The task runs again if it has attempts left.",
                        ending(this::fail),
                        ToolParameter.text("error", "What went wrong, for the next attempt."),
                        ToolParameter.flag("permanent", "Trying again cannot help.")),
                report(
                        "block_task",
                        "Asks a person, and gives the task up until they answer. The answer will be in its context.",
                        ending((claim, given) -> session.claims()
                                .block(claim, given.text("reason").orElseThrow())),
                        ToolParameter.text("reason", "The question, complete enough to answer.")
                                .required()),
                report(
                        "release_task",
                        "Gives the task back unfinished, without using an attempt.",
                        ending((claim, given) -> Releases.release(
                                session.claims(), claim, given.duration("for").orElse(null), given.flag("pause_lane"))),
                        ToolParameter.text("for", "Keep it from running for this long, like 10m."),
                        ToolParameter.flag("pause_lane", "Hold its whole lane for that long too.")),
                new Tool(
                        "await_task",
                        Tool.Effect.ADDS,
                        "Waits for your task's subtasks, a signal or a time. If that is not over, you give the task up without using"
                                + " an attempt, and may be stopped at once. Whoever claims it next finds the results in its context.",
                        List.of(
                                ToolParameter.flag("subtasks", "Until every subtask has ended."),
                                ToolParameter.text("signal", "Or until the task is sent this signal."),
                                ToolParameter.text("for", "Or for this long, like 2h."),
                                ToolParameter.text("timeout", "Give up after this long."),
                                McpSession.ID,
                                McpSession.TOKEN),
                        this::await),
                new Tool(
                        "comment_task",
                        Tool.Effect.ADDS,
                        "Leaves a note on a task, for people and for later attempts.",
                        List.of(
                                McpSession.ID,
                                ToolParameter.text("text", "The note.").required()),
                        this::comment));
    }

    private Tool report(
            String name,
            String description,
            BiFunction<ClaimRef, RequestArguments, String> action,
            ToolParameter... own) {
        List<ToolParameter> params = new ArrayList<>(List.of(own));
        params.addAll(List.of(McpSession.ID, McpSession.TOKEN, FORCE));
        // A failure can be final and skip every task below it, and force overrides another worker's run.
        boolean destructive = name.equals(FAIL) || session.permits().contains(Permit.FORCE);
        return new Tool(name, destructive ? Tool.Effect.CHANGES : Tool.Effect.ADDS, description, params, given -> {
            ClaimRef claim = claimRef(given);
            try {
                return action.apply(claim, given);
            } catch (ClaimLostException lost) {
                if (claim.token().equals(session.holdings().token(claim.taskId()))) {
                    session.holdings().ended(claim.taskId());
                }
                throw lost;
            }
        });
    }

    private BiFunction<ClaimRef, RequestArguments, String> ending(
            BiFunction<ClaimRef, RequestArguments, Task> outcome) {
        return (claim, given) -> {
            Task task = outcome.apply(claim, given);
            session.holdings().ended(task.id());
            return ToolReplies.changed(task);
        };
    }

    private ClaimRef claimRef(RequestArguments given) {
        long id = session.id(given);
        if (session.forces(given, id)) {
            if (given.text("token").isPresent()) {
                throw Checks.invalid("give token or force, not both");
            }
            return ClaimRef.forced(id);
        }
        return session.claim(given);
    }

    private String claim(RequestArguments given) {
        ClaimRequest.Builder request = ClaimRequest.builder();
        given.texts("lanes").forEach(triggers::checkLane);
        given.text("id")
                .ifPresent(id ->
                        triggers.checkLane(session.tasks().get(session.id(id)).lane()));
        given.texts("lanes").forEach(request::lane);
        given.texts("types").forEach(request::type);
        given.duration(WAIT).ifPresent(request::maxWait);
        given.duration("lease").ifPresent(request::lease);
        given.text("worker").ifPresent(request::worker);
        Optional<Claim> found = given.value("id").isPresent()
                ? Optional.of(session.claims().claimTask(session.id(given), request.build()))
                : session.claims().claim(request.build());
        if (Thread.interrupted() && found.isPresent()) {
            // The client stopped waiting as the task arrived, and will never hear of it.
            session.claims().release(found.get().ref());
            found = Optional.empty();
        }
        return found.map(this::claimed)
                .orElseGet(() -> ToolReplies.object(out -> out.writeNullProperty("task")
                        .writeStringProperty(
                                "hint", "No task is ready to claim. Stop, or call again with wait to wait for one.")));
    }

    private String claimed(Claim claim) {
        session.holdings().add(claim.task().id(), claim.token());
        session.waits().resume(session.board(), claim.ref());
        return ToolReplies.object(out -> {
            out.writeStringProperty("token", claim.token());
            Json.time(out, "lease_expires_at", claim.leaseExpiresAt());
            ToolReplies.brief(out.writeObjectPropertyStart("task"), claim.task());
            out.writeEndObject();
            out.writeStringProperty("context", session.context(claim.task().id(), ReadTools.PAGE_BYTES));
        });
    }

    private String await(RequestArguments given) {
        ClaimRef claim = session.claim(given);
        WaitAnswer answer = session.waits().await(session.board(), claim, WaitFields.of(given));
        if (answer.isPending()) {
            session.holdings().ended(claim.taskId());
        }
        return ToolReplies.object(out -> {
            FlowJson.answerFields(out.writeNumberProperty("id", claim.taskId()), answer);
            if (answer.isPending()) {
                out.writeStringProperty(
                        "hint", "You no longer hold this task. It is ready again when the wait is over.");
            }
        });
    }

    private String heartbeat(ClaimRef claim, RequestArguments given) {
        Long total = given.whole("total", 0, Long.MAX_VALUE).orElse(null);
        Optional<Long> done = given.whole("done", 0, Long.MAX_VALUE);
        if (total != null && done.isEmpty()) {
            throw Checks.invalid("total goes with done");
        }
        done.ifPresent(units -> session.claims()
                .progress(claim, units, total, given.text("note").orElse(null)));
        Run run = session.claims()
                .heartbeat(
                        claim,
                        given.duration("lease").orElse(null),
                        given.text("note").orElse(null));
        return ToolReplies.object(out -> Json.time(
                out.writeNumberProperty("id", run.taskId()),
                "lease_expires_at",
                run.leaseExpiresAt().orElse(null)));
    }

    private Task fail(ClaimRef claim, RequestArguments given) {
        String error = given.text("error").orElse(null);
        return given.flag("permanent")
                ? session.claims().failPermanently(claim, error)
                : session.claims().fail(claim, error);
    }

    private String comment(RequestArguments given) {
        Comment comment =
                session.tasks().comment(session.id(given), given.text("text").orElseThrow());
        return ToolReplies.object(
                out -> out.writeNumberProperty("id", comment.id()).writeNumberProperty("task_id", comment.taskId()));
    }
}
