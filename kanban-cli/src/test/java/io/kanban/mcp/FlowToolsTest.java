package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FlowToolsTest extends AgentTest {
    @Test
    void aPlannerSplitsItsTaskAndWakesWithTheResults() throws IOException {
        long feature = create(NewTask.titled("feature"));
        Agent planner = agent();
        planner.call("claim_task", "{}");
        planner.call("create_tasks", "{'subtasks': true, 'tasks': [{'title': 'design'}]}");
        assertEquals(TaskStatus.RUNNING, status(feature));
        assertEquals(
                "suspended", planner.call("await_task", "{'subtasks': true}").get("state"));
        assertEquals(TaskStatus.TODO, status(feature));

        assertEquals("design", planner.call("claim_task", "{}").get("task.title"));
        planner.call("heartbeat_task", "{'done': 1, 'total': 2}");
        assertSays(planner.call("get_task", "{}").text("why"), "1/2");
        planner.call("complete_task", "{'result': 'a sketch'}");
        assertSays(planner.call("claim_task", "{}").text("context"), "## Subtasks", "a sketch");

        // An agent does not repeat its earlier calls, so this must not get the first wait's answer.
        planner.call("create_tasks", "{'subtasks': true, 'tasks': [{'title': 'build'}]}");
        assertEquals(
                "suspended", planner.call("await_task", "{'subtasks': true}").get("state"));
        assertSays(planner.call("get_task", "{'part': 'subtasks'}").text("text"), "design", "build");
    }

    @Test
    void aPlannerThatHasSeenAFailureAnswersForIt() throws IOException {
        long feature = create(NewTask.titled("feature"));
        long release = create(NewTask.titled("release").after(feature));
        Agent planner = agent();
        planner.call("claim_task", "{}");
        planner.call("create_tasks", "{'subtasks': true, 'tasks': [{'title': 'optional'}]}");
        planner.call("await_task", "{'subtasks': true}");
        board.tasks().cancel(List.of(3L));

        assertSays(planner.call("claim_task", "{}").text("context"), "failed");
        planner.call("complete_task", "{}");
        assertEquals(TaskStatus.READY, status(release));
    }

    @Test
    void aSignalOrATimeoutWakesAnAgent() throws IOException {
        create(NewTask.titled("order"));
        Agent agent = agent();
        agent.call("claim_task", "{}");
        agent.call("await_task", "{'signal': 'paid', 'timeout': '1h'}");
        clock.advance(Duration.ofHours(2));
        agent.call("claim_task", "{}");
        assertEquals(
                "timed_out",
                agent.call("await_task", "{'signal': 'paid', 'timeout': '1h'}").get("state"));
        assertEquals("suspended", agent.call("await_task", "{'signal': 'paid'}").get("state"));

        assertEquals(
                "ready",
                agent.call("move_task", "{'id': 1, 'action': 'signal', 'signal': 'paid', 'payload': 'by card'}")
                        .get("status"));
        assertSays(agent.call("claim_task", "{}").text("context"), "by card");
    }

    @Test
    void aRetryDownstreamOrAfreshNeedsThePermitToForce() throws IOException {
        long extract = create(NewTask.titled("extract"));
        long load = create(NewTask.titled("load").after(extract));
        board.tasks().signal(load, "go", null);
        for (long id : List.of(extract, load)) {
            board.claims()
                    .complete(board.claims().claimTask(id, ClaimRequest.any()).ref(), null);
        }
        String retry = "{'id': " + extract + ", 'action': 'retry', ";
        Agent plain = agent();
        assertSays(plain.error("move_task", retry + "'downstream': true}"), "--allow-force");
        assertSays(plain.error("move_task", retry + "'fresh': true}"), "--allow-force");
        Agent forcing = agent("--allow-force");
        assertSays(forcing.error("move_task", retry + "'downstream': true}"), "needs force");
        assertSays(forcing.error("move_task", "{'id': 1, 'action': 'archive', 'fresh': true}"), "only with retry");
        assertEquals(TaskStatus.DONE, status(load));

        forcing.call("move_task", retry + "'force': true, 'downstream': true, 'fresh': true}");
        assertEquals(List.of(TaskStatus.READY, TaskStatus.TODO), List.of(status(extract), status(load)));
        assertEquals(List.of(), board.tasks().flow(load).signals());
    }

    @Test
    void subtasksGetRoundNoPermit() throws IOException {
        long feature = create(NewTask.titled("feature"));
        long release = create(NewTask.titled("release").after(feature));
        Agent agent = agent();
        agent.call("claim_task", "{}");
        assertSays(agent.error("create_tasks", "{'subtasks': true, 'tasks': [{'shell': 'true'}]}"), "--allow-commands");
        agent.call("create_tasks", "{'subtasks': true, 'tasks': [{'title': 'risky', 'review': true}]}");
        agent.call("complete_task", "{}");
        assertSays(agent.error("edit_task", "{'id': " + release + ", 'unlink': " + feature + "}"), "--allow-approve");
    }
}
