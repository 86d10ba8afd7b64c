package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class McpToolsTest extends AgentTest {
    @Test
    void plansClaimsAndHandsOver() throws IOException {
        Agent agent = agent();
        String plan = "{'tasks': [{'key': 'write', 'title': 'Write', 'after': ['read']},"
                + " {'key': 'read', 'title': 'Read', 'body': 'Chapter é'}]}";
        assertEquals(
                List.of("todo", "ready"),
                agent.call("create_tasks", plan).at("tasks").each("status"));
        assertEquals(
                List.of(false, false),
                agent.call("create_tasks", plan).at("tasks").each("created"));
        assertSays(agent.call("get_task", "{'id': 'write'}").text("why"), "2");

        assertSays(agent.call("claim_task", "{'worker': 'ada'}").text("context"), "Read", "Chapter é");
        agent.call("heartbeat_task", "{'note': 'half way', 'lease': '1h'}");
        agent.call("comment_task", "{'text': 'slow going'}");
        assertEquals(
                "done",
                agent.call("complete_task", "{'result': {'pages': 12.50}}").get("status"));
        assertEquals("done", agent.call("complete_task", "{}").get("status"));

        assertSays(agent.call("claim_task", "{}").text("context"), "Write", "{\"pages\":12.5");
        assertNull(agent.call("claim_task", "{}").get("task"));
        assertEquals("ada", board.tasks().runs(2).get(0).worker());
        assertEquals("slow going", board.tasks().comments(2).get(0).text());
    }

    @Test
    void asksAndHearsTheAnswer() throws IOException {
        long id = create(NewTask.titled("Paint"));
        Agent agent = agent();
        agent.call("claim_task", "{}");

        agent.call("block_task", "{'reason': 'Which colour?'}");

        assertEquals(
                "Which colour?",
                agent.call("list_tasks", "{'status': 'blocked'}").get("tasks.0.last_error"));
        agent.call("move_task", "{'id': " + id + ", 'action': 'unblock', 'comment': 'Teal'}");
        assertSays(agent.call("claim_task", "{}").text("context"), "Which colour?", "Teal");
    }

    @Test
    void failsReleasesAndMoves() throws IOException {
        long id = create(NewTask.titled("Flaky").triage(true).backoff(Duration.ZERO));
        Agent agent = agent();
        agent.call("move_task", "{'id': '1', 'action': 'promote'}");
        agent.call("claim_task", "{}");
        assertEquals("todo", agent.call("release_task", "{'for': '10m'}").get("status"));
        clock.advance(Duration.ofMinutes(10));
        agent.call("claim_task", "{}");
        assertEquals("ready", agent.call("fail_task", "{'error': 'no luck'}").get("status"));
        agent.call("claim_task", "{'id': 1}");
        assertEquals("failed", agent.call("fail_task", "{'permanent': true}").get("status"));

        assertEquals(
                "ready", agent.call("move_task", "{'id': 1, 'action': 'retry'}").get("status"));
        assertEquals(
                "cancelled",
                agent.call("move_task", "{'id': 1, 'action': 'cancel'}").get("status"));
        agent.call("move_task", "{'id': 1, 'action': 'archive'}");
        assertTrue(board.tasks().get(id).archived());
    }

    @Test
    void editsFieldsAndParents() throws IOException {
        long parent = create(NewTask.titled("Parent").key("parent"));
        long id = create(NewTask.titled("Old").body("gone soon"));
        Agent agent = agent();
        Object version = agent.call("get_task", "{'id': 2}").get("version");

        agent.call(
                "edit_task",
                "{'id': 2, 'title': 'New', 'body': null, 'after': ['parent'], 'if_version': " + version + "}");

        Task task = board.tasks().get(id);
        assertEquals(
                List.of("New", Optional.empty(), List.of(parent)), List.of(task.title(), task.body(), task.after()));
        assertSays(
                agent.error("edit_task", "{'id': 2, 'title': 'Late', 'if_version': " + version + "}"),
                "stale_version",
                "get_task");
        assertEquals(
                "ready",
                agent.call("edit_task", "{'id': 2, 'unlink': 'parent'}").get("status"));
    }

    @Test
    void pagesThroughListsAndSearches() throws IOException {
        board.tasks()
                .createAll(IntStream.range(0, 30)
                        .mapToObj(i -> NewTask.titled("pear " + i)
                                .body("x".repeat(5000))
                                .build())
                        .toList());
        create(NewTask.titled("apple").lane("other"));
        Agent agent = agent();

        for (String filter : List.of("'lane': 'default'", "'search': 'pear'")) {
            Tree first = agent.call("list_tasks", "{" + filter + "}");
            Tree second = agent.call("list_tasks", "{" + filter + ", 'cursor': " + first.get("next_cursor") + "}");

            Set<Object> ids = new HashSet<>(first.at("tasks").each("id"));
            assertEquals(25, ids.size());
            ids.addAll(second.at("tasks").each("id"));
            assertEquals(LongStream.rangeClosed(1, 30).boxed().collect(Collectors.toSet()), ids);
            assertNull(second.get("next_cursor"));
        }
        Tree page = agent.call("list_tasks", "{'limit': 1}");
        assertEquals(Map.of("ready", 31L), page.get("counts"));
        assertEquals(
                List.of("id", "title", "lane", "status"), page.at("tasks.0").names());
    }

    @Test
    void aLongTextIsCutInTheContextAndWholeInPages() throws IOException {
        String body = "aé🍎".repeat(6000);
        long id = create(NewTask.titled("Long").body(body));
        board.tasks().attach(id, "notes.txt", "some notes".getBytes(StandardCharsets.UTF_8));
        board.tasks().attach(id, "photo", new byte[] {-1, -2});
        Agent agent = agent();

        String context = agent.call("get_task", "{'id': 1}").text("context");
        assertTrue(context.getBytes(StandardCharsets.UTF_8).length <= ReadTools.PAGE_BYTES);
        assertSays(context, "characters cut");

        StringBuilder read = new StringBuilder();
        for (Object cursor = 0; cursor != null; ) {
            Tree page = agent.call("get_task", "{'id': 1, 'part': 'body', 'cursor': " + cursor + "}");
            read.append(page.text("text"));
            cursor = page.get("next_cursor");
        }
        assertEquals(body, read.toString());
        assertEquals(
                "some notes",
                agent.call("get_task", "{'id': 1, 'name': 'notes.txt'}").get("text"));
        assertSays(agent.error("get_task", "{'id': 1, 'name': 'photo'}"), "not UTF-8");
    }

    @Test
    void aLostClaimCannotFinishTheTask() throws IOException {
        long id = create(NewTask.titled("Contested").backoff(Duration.ZERO));
        Agent slow = agent();
        slow.call("claim_task", "{'lease': '1s'}");
        clock.advance(Duration.ofMinutes(1));
        board.claims()
                .release(board.claims().claim(ClaimRequest.any()).orElseThrow().ref());

        assertSays(slow.error("heartbeat_task", "{}"), "claim_lost", "stop working");
        assertSays(slow.error("complete_task", "{'id': 1}"), "claim_lost");
        assertEquals(TaskStatus.READY, status(id));
    }

    @Test
    void aClaimOutlivesItsSessionByItsToken() throws IOException {
        create(NewTask.titled("One"));
        create(NewTask.titled("Two"));
        Agent first = agent();
        String token = first.call("claim_task", "{}").text("token");
        first.call("claim_task", "{}");
        Agent second = agent();

        assertSays(first.error("complete_task", "{}"), "several tasks: [1, 2]");
        assertSays(second.error("complete_task", "{}"), "claim_task first");
        assertSays(second.error("complete_task", "{'id': 1}"), "token_required", "earlier session");
        assertEquals(
                "done",
                second.call("complete_task", "{'id': 1, 'token': '" + token + "'}")
                        .get("status"));
    }

    @Test
    void badCallsAreRefusedByNameAndChangeNothing() throws IOException {
        Agent agent = agent();

        assertSays(agent.error("list_tasks", "{'lanes': 'x'}"), "unknown field 'lanes'; did you mean lane?");
        assertSays(
                agent.error("create_tasks", "{'tasks': [{'title': 'ok'}, {'title': 'x', 'status': 'done'}]}"),
                "tasks[1]: unknown field 'status'");
        assertSays(agent.error("create_tasks", "{'tasks': [{'title': 'x', 'priority': 'high'}]}"), "priority: 'high'");
        assertSays(agent.error("create_tasks", "{'tasks': 'x'}"), "must be an array");
        assertSays(agent.error("block_task", "{'id': 1}"), "'reason' is missing");
        assertSays(agent.error("list_tasks", "{'limit': 1000}"), "at most 200");
        assertSays(agent.error("get_task", "{'id': 99}"), "no_task", "list_tasks");
        assertSays(agent.error("move_task", "{'id': 1, 'action': 'delete'}"), "promote");
        assertEquals(List.of(), agent.call("list_tasks", "{}").get("tasks"));
    }
}
