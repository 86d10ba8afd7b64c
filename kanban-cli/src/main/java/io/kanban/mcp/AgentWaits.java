package io.kanban.mcp;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.KanbanException;
import io.kanban.TaskFlow;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.internal.spi.BoardInternals;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The waits of an agent. A script that wakes runs again from its top, and asks for the same waits in the same order. An
 * agent reads its context and goes on from there, so each wait that it asks for is a new one, and the answer to the wait
 * that woke it is stored without its asking.
 */
final class AgentWaits {
    private static final Logger LOG = LoggerFactory.getLogger(AgentWaits.class);
    private static final String NAME_PREFIX = "agent-";

    /** For each task, the wait that woke it, until the agent asks for one. */
    private final Map<Long, Wait> woken = new ConcurrentHashMap<>();

    /** Stores the answers that are due. A failure must not keep the agent from a claim that it already holds. */
    void resume(Board board, ClaimRef claim) {
        try {
            for (TaskFlow.StoredWait stored : board.tasks().flow(claim.taskId()).waits()) {
                String name = stored.name().orElse("");
                if (name.startsWith(NAME_PREFIX) && stored.state().equals("pending")) {
                    answer(board, claim, asStored(stored).named(name));
                }
            }
        } catch (KanbanException failed) {
            LOG.debug("the waits of task {} were not answered", claim.taskId(), failed);
        }
    }

    WaitAnswer await(Board board, ClaimRef claim, Wait asked) {
        resume(board, claim);
        Wait earlier = woken.remove(claim.taskId());
        // An agent that repeats the call after it wakes means the same wait.
        boolean repeated = earlier != null
                && earlier.subtasks() == asked.subtasks()
                && earlier.signal().equals(asked.signal());
        return board.claims()
                .await(
                        claim,
                        earlier != null && repeated
                                ? earlier
                                : asked.named(NAME_PREFIX
                                        + (board.tasks()
                                                        .flow(claim.taskId())
                                                        .waits()
                                                        .size()
                                                + 1)));
    }

    private void answer(Board board, ClaimRef claim, Wait wait) {
        WaitAnswer answer = BoardInternals.of(board).flows().ask(claim, wait);
        // Subtasks are judged afresh, since the agent may have added or retried some.
        if (!wait.subtasks() || answer.timedOut() || answer.isPending()) {
            woken.put(claim.taskId(), wait);
        }
    }

    /** The stored delay and timeout count, whatever is given here. */
    private static Wait asStored(TaskFlow.StoredWait stored) {
        return stored.signal()
                .map(Wait::forSignal)
                .orElseGet(() -> stored.kind().equals("subtasks") ? Wait.forSubtasks() : Wait.forDelay(Duration.ZERO));
    }
}
