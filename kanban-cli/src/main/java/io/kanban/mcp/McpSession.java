package io.kanban.mcp;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.Claims;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.field.TaskFields;
import io.kanban.format.summary.ContextDocument;
import io.kanban.internal.text.Checks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** The state that one agent's tool calls share: the board, the agent's permits, and the tasks that it has claimed. */
final class McpSession {
    static final ToolParameter ID = ToolParameter.task("id", "The task's id or key. Default: the task you hold.");

    static final ToolParameter TOKEN = ToolParameter.text("token", "Only for a claim made in another session.");

    private final McpLauncher launcher;

    private final Set<Permit> permits;
    private final SessionClaims holdings = new SessionClaims();
    private final AgentWaits waits = new AgentWaits();
    private volatile Board board;

    /** Under the dispatcher, the session starts out holding the worker's task. */
    McpSession(McpLauncher launcher, Set<Permit> permits) {
        this.launcher = launcher;
        this.board = launcher.board();
        this.permits = permits;
        String own = launcher.ownTask();
        if (own != null) {
            long id = launcher.id(own);
            holdings.add(id, launcher.ownToken(id));
            holdings.token(id).ifPresent(token -> waits.resume(board, ClaimRef.of(id, token)));
        }
    }

    /**
     * Records later changes under the client's name, so that the history shows whether the agent or its user made them.
     */
    void actFor(String client) {
        String name = Checks.storable(client, 60).replaceAll("\\p{Cc}", " ").strip();
        board = launcher.board().actingAs(name.isEmpty() ? "mcp" : "mcp:" + name);
    }

    Board board() {
        return board;
    }

    Tasks tasks() {
        return board.tasks();
    }

    Claims claims() {
        return board.claims();
    }

    Set<Permit> permits() {
        return permits;
    }

    SessionClaims holdings() {
        return holdings;
    }

    AgentWaits waits() {
        return waits;
    }

    /** The claim on the task that the call names, by the call's token or the one that the session remembers. */
    ClaimRef claim(RequestArguments given) {
        long id = id(given);
        return given.text("token")
                .or(() -> holdings.token(id))
                .map(token -> ClaimRef.of(id, token))
                .orElseGet(() -> ClaimRef.withoutToken(id));
    }

    TaskFields taskFields() {
        return launcher.taskFields();
    }

    String context(long id, int maxBytes) {
        return ContextDocument.of(board, id, maxBytes).markdown();
    }

    /** The task that the call names, else the one that is held. */
    long id(RequestArguments given) {
        return given.text("id").map(this::id).orElseGet(holdings::current);
    }

    long id(String idOrKey) {
        return launcher.id(idOrKey);
    }

    /** Whether the call asks for force. Without the permit, the argument has been refused already. */
    boolean forces(RequestArguments given, long id) {
        if (given.flag("force")) {
            launcher.refuseOnOwnTask(id, "force");
        }
        return given.flag("force");
    }

    void requireApprover(long id, String action) {
        Permit.APPROVE.require(permits, action);
        launcher.refuseOnOwnTask(id, action);
    }

    /**
     * Needs the permit to approve if this parent, or an unfinished ancestor of it, is subject to review. Otherwise an
     * agent could get round a review by dropping the dependency.
     */
    void requireNoReviewAbove(long parent, String action) {
        Set<Long> seen = new HashSet<>(Set.of(parent));
        for (Deque<Long> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
            Task task = tasks().get(next.remove());
            if (task.status() != TaskStatus.DONE) {
                if (task.review()) {
                    requireApprover(
                            task.id(), action + " task " + parent + " before task " + task.id() + " is approved");
                }
                Stream.concat(task.after().stream(), task.afterAny().stream())
                        .filter(seen::add)
                        .forEach(next::add);
            } else {
                // Its dependants wait for its subtasks too.
                tasks().subtasks(task.id()).map(Task::id).filter(seen::add).forEach(next::add);
            }
        }
    }
}
