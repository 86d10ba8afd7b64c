package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.Tree;
import io.kanban.testing.Receiver;
import java.util.List;
import org.junit.jupiter.api.Test;

class HookApiTest extends ServedTest {
    @Test
    void aHookIsSetTestedAndRetried() {
        try (Receiver receiver = new Receiver()) {
            Tree hook = send("PUT", "hooks/team", "{'on': ['failed'], 'gather': '1m', 'url': '" + receiver.url() + "'}")
                    .ok();
            assertEquals(receiver.origin(), hook.get("url"));
            Tree sent = post("hooks/team/test", "").ok();
            assertEquals("done", sent.get("status"));
            receiver.answer(500);
            Tree refused = post("hooks/team/test", "").ok();
            assertEquals(receiver.origin() + " answered 500", refused.get("last_error"));
            assertTrue(get("hooks/team").ok().text("problem").contains("answered 500"));

            Reply newest = get("hooks/team/deliveries?limit=1");
            assertEquals(List.of(refused.get("id")), newest.ok().each("id"));
            assertEquals(
                    List.of(sent.get("id")),
                    get(newest.header("Link").replaceAll("<|>.*", "")).ok().each("id"));

            assertEquals(1L, post("hooks/team/retry", "").ok().get("retried"));
            assertEquals(
                    "ready",
                    post("hooks/team/deliveries/" + sent.get("id") + "/retry", "")
                            .ok()
                            .get("status"));
            assertEquals(List.of(2L), get("hooks").ok().each("pending"));
            assertEquals(true, post("hooks/team/pause", "").ok().get("paused"));
            assertEquals(false, post("hooks/team/resume", "").ok().get("paused"));
            send("DELETE", "hooks/team", "").ok();
            get("hooks/team/deliveries").refuses(404, "no_hook");
        }
    }

    @Test
    void aCommandKeepsItsWordsAndBadFieldsAreNamed() {
        Tree hook = send("PUT", "hooks/team", "{'on': ['done'], 'command': ['printf', '', 'a,b', 'a,b']}")
                .ok();
        assertEquals(List.of("printf", "", "a,b", "a,b"), hook.get("command"));

        send("PUT", "hooks/team", "{'on': ['done']}").refuses(400, "needs one of");
        send("PUT", "hooks/team", "{'on': 'done', 'to_lane': 'x'}").refuses(400, "on must be an array");
        send("PUT", "hooks/team", "{'on': ['done'], 'shell': 'true', 'command': ['true']}")
                .refuses(400, "not both");
        send("PUT", "hooks/team", "{'on': ['done'], 'secret': 'x'}").refuses(400, "unknown field 'secret'");
    }
}
