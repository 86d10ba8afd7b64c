package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import java.util.List;
import org.junit.jupiter.api.Test;

class FlowApiTest extends ServedTest {
    private String claim(long id) {
        return "'token': '" + post("tasks/" + id + "/claim", "").ok().text("token") + "'";
    }

    @Test
    void aWorkerStoresAStepSpawnsWaitsAndGathers() {
        create("order");
        create(NewTask.titled("mail").after(1));
        String token = claim(1);
        assertEquals(
                false,
                post("tasks/1/steps", "{" + token + ", 'name': 'charge'}").ok().get("replayed"));
        post("tasks/1/steps/complete", "{" + token + ", 'name': 'other'}").refuses(409, "step_not_begun");
        post("tasks/1/steps/complete", "{" + token + ", 'name': 'charge', 'output': {'receipt': 7}}")
                .is(204);
        String spawn = ", 'tasks': [{'title': 'a'}, {'title': 'b'}]}";
        post("tasks/1/subtasks", "{" + token + spawn).is(201);
        post("tasks/1/progress", "{" + token + ", 'done': 1, 'total': 3}").is(204);
        assertEquals(3L, get("progress").ok().get("0.progress.total"));
        assertEquals(1L, get("tasks/1/why").ok().get("progress.done"));
        post("tasks/1/await", "{" + token + "}").refuses(400, "one of");
        assertEquals(
                "suspended",
                post("tasks/1/await", "{" + token + ", 'signal': 'paid', 'timeout': '1h'}")
                        .ok()
                        .get("state"));
        post("tasks/1/subtasks", "{" + token + spawn).refuses(409, "claim_lost");
        assertEquals(
                true,
                post("tasks/1/signals", "{'name': 'paid', 'payload': 'card'}")
                        .ok()
                        .get("first"));
        assertEquals("paid", get("tasks/1").ok().get("waits.0.signal"));

        token = claim(1);
        assertEquals(
                "{\"receipt\":7}",
                post("tasks/1/steps", "{" + token + ", 'name': 'charge'}").ok().get("output"));
        assertEquals(
                List.of(3L, 4L),
                post("tasks/1/subtasks", "{" + token + spawn).ok().each("id"));
        assertEquals(
                "card",
                post("tasks/1/await", "{" + token + ", 'signal': 'paid'}").ok().get("payload"));
        post("tasks/1/complete", "{" + token + "}").ok();

        Reply page = get("tasks/2/parents?limit=2");
        assertEquals(List.of(1L, 3L), page.ok().each("id"));
        assertTrue(page.header("Link").contains("start_after=3"));
        assertEquals(List.of(4L), get("tasks/1/subtasks?start_after=3").ok().each("id"));
        get("tasks/99/parents").is(404);
    }
}
