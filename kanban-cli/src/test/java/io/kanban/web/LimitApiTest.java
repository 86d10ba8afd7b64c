package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.cli.testing.Tree;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LimitApiTest extends ServedTest {
    @Test
    void aPatchChangesOnlyTheGivenSettingsAndNullRemovesOne() {
        send("PATCH", "lanes/mail", "{'limit': 2, 'rate': '5/s', 'max_backoff': '5m', 'backoff_policy': 'fixed'}")
                .ok();
        Tree lane = send("PATCH", "lanes/mail", "{'limit': null}").ok();
        assertEquals("5/s", lane.get("rate"));
        assertEquals(300L, lane.get("max_backoff_seconds"));
        assertTrue(board.lanes().list().get(0).limit().isEmpty());

        assertEquals(
                true,
                send("PATCH", "resources/customer:", "{'prefix': true, 'ordered': true}")
                        .ok()
                        .get("ordered"));
        send("PATCH", "resources/api", "{'rate': 'often'}").refuses(400, "not a rate");
        send("DELETE", "resources/customer:", "{}").ok();
        assertEquals(List.of(), board.lanes().resources());
    }

    @Test
    void aWorkerClaimsByTypeAndPausesItsLane() {
        long id = create(NewTask.titled("welcome").type("mail").resource("api"));
        assertEquals(1, ((List<?>) get("stats").ok().get("longest_queues")).size());
        post("claims", "{}").is(204);
        String token = post("claims", "{'types': ['mail']}").ok().text("token");

        post("tasks/" + id + "/release", "{'token': '" + token + "', 'pause_lane': true}")
                .refuses(400, "needs for");
        post("tasks/" + id + "/release", "{'token': '" + token + "', 'for': '1h', 'pause_lane': true}")
                .ok();
        Instant first = board.lanes().list().get(0).pausedUntil().orElseThrow();
        assertTrue(
                Instant.parse(post("lanes/default/pause", "{'for': '2h'}").ok().text("paused_until"))
                        .isAfter(first));
    }
}
