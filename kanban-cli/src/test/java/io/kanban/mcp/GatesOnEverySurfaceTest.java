package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The command and MCP keep to the same gates, and say what they leave out. */
class GatesOnEverySurfaceTest extends AgentTest {
    @Test
    void blockThenCompleteDoesNotPassAReview() throws IOException {
        long design = create(NewTask.titled("design").review(true));
        long build = create(NewTask.titled("build").after(design));
        kanban("complete", design).ok();
        Agent agent = agent();
        agent.call("block_task", "{'id': 2, 'reason': 'why not'}");
        assertSays(agent.error("complete_task", "{'id': 2}"), "its parents are open");
        kanban("complete", build).fails(4, "its parents are open");
        assertEquals(TaskStatus.BLOCKED, status(build));
    }

    @Test
    void aWrongTokenIsRefusedWithForceToo() throws IOException {
        long id = create(NewTask.titled("held"));
        board.claims().claimTask(id, ClaimRequest.any());
        Agent agent = agent("--allow-force");
        for (String tool : List.of("heartbeat_task", "complete_task", "fail_task", "release_task")) {
            assertSays(agent.error(tool, "{'id': 1, 'token': 'wrong', 'force': true}"), "not both");
        }
        assertSays(agent.error("block_task", "{'id': 1, 'token': 'wrong', 'force': true, 'reason': 'x'}"), "not both");
        kanban("complete", id, "--token", "wrong", "--force").fails(2);
        assertEquals(TaskStatus.RUNNING, status(id));
    }

    @Test
    void anEarlierResultIsShownWithItsRun() throws IOException {
        long id = create(NewTask.titled("work"));
        board.claims().complete(board.claims().claimTask(id, ClaimRequest.any()).ref(), "forty-two");
        kanban("retry", id, "--force").ok();
        kanban("show", id).prints("Result of run 1", "forty-two");
        kanban("show", id, "--json").prints("\"result\":\"forty-two\"");
        kanban("events", id).prints("earlier_result=forty-two", "earlier_run=1");
        kanban("context", id).prints("Result of attempt 1", "forty-two");
        kanban("context", id, "--json").prints("\"result\":\"forty-two\"");
        assertSays(agent().call("get_task", "{'id': 1}").get("context").toString(), "forty-two");
    }

    @Test
    void contextSaysOnStderrThatItWasCut() {
        NewTask.Builder total = NewTask.titled("total");
        for (Task parent : board.tasks()
                .createAll(Collections.nCopies(100, NewTask.titled("part").build()))) {
            total.after(parent.id());
        }
        long id = create(total);
        kanban("context", id, "--max-bytes", 2_000).ok().says("cut to 2000 bytes", "--max-bytes");
        kanban("context", id, "--max-bytes", 2_000, "--json").ok().says("{\"notice\":", "cut to 2000 bytes");
        assertEquals("", kanban("context", id).ok().err());
        assertEquals("", kanban("context", id, "--json").ok().err());
    }
}
