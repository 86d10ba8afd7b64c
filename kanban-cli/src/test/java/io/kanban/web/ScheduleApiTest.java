package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.Tree;
import io.kanban.format.field.JsonValues;
import io.kanban.format.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleApiTest extends ServedTest {
    @Test
    void aScheduleIsSetFiredBackfilledAndRemoved() {
        Tree set = send(
                        "PUT",
                        "schedules/n",
                        "{'cron': '0 2 * * *', 'zone': 'Europe/Berlin', 'keep': 9, 'task': {'shell': 'true', 'timeout': '5m'}}")
                .ok();
        assertEquals("2030-01-01T01:00:00.000Z", set.get("next_at"));
        assertEquals(300L, set.get("task.timeout_seconds"));
        assertEquals(
                List.of("2030-01-01T01:00:00.000Z"),
                get("schedules/n/next?count=1").ok().value());

        assertEquals(
                "n@2030-01-01T00:00:00Z",
                post("schedules/n/fire", "").is(201).json().get("batch"));
        assertEquals(false, post("schedules/n/fire", "").ok().get("created"));
        assertEquals(
                0L,
                post("schedules/n/backfill", "{'from': '2029-12-01', 'to': '2029-12-02'}")
                        .ok()
                        .get("existing"));
        assertEquals(true, post("schedules/n/pause", "").ok().get("paused"));
        Tree resumed = post("schedules/n/resume", "").ok();
        assertEquals(List.of(2L, "running"), List.of(resumed.get("queued"), resumed.get("last_verdict")));
        assertEquals(List.of(resumed.value()), get("schedules").ok().value());
        assertEquals(List.of(), get("schedules?start_after=n").ok().value());
        assertTrue(get("schedules/n/firings?limit=1").is(200).raw().body().contains("\"verdict\":\"running\""));
        assertEquals(List.of(), get("schedules/n/skips").ok().value());

        send("DELETE", "schedules/n", "").ok();
        get("schedules/n").refuses(404, "no schedule");
    }

    @Test
    void theTaskOfAnAnswerCanBeSentBack() {
        Object task = send("PUT", "schedules/a", "{'every': 60, 'task': {'lane': 'l', 'env': {'A': 'b'}}}")
                .ok()
                .get("task");
        String json = Json.text(out -> JsonValues.write(out, task));
        assertEquals(
                task,
                send("PUT", "schedules/b", "{'every': '1m', 'task': " + json + "}")
                        .ok()
                        .get("task"));
    }

    @Test
    void aFileIsCheckedAndBadInputIsNamed() throws IOException {
        Files.writeString(folder.resolve("p.yaml"), "params:\n  SITE:\ntasks:\n  a: {run: 'true'}\n");
        send("PUT", "schedules/n", "{'every': '1h', 'file': 'p.yaml'}").refuses(400, "SITE");
        send("PUT", "schedules/n", "{'every': '1h', 'file': 'board/board.db'}").refuses(400, "own files");
        send("PUT", "schedules/n", "{'every': '1h', 'cron': '@daily'}").refuses(400, "one of cron and every");
        send("PUT", "schedules/n", "{'every': '1h', 'task': {'batch': 'b'}}").refuses(400, "a batch");
        Tree set = send("PUT", "schedules/n", "{'every': '1h', 'file': 'p.yaml', 'task': {'env': {'SITE': 'a'}}}")
                .ok();
        assertEquals(folder.resolve("p.yaml").toString(), set.get("file"));

        get("cron?expression=61+*+*+*+*").refuses(400, "minute");
        assertEquals(
                List.of("2031-01-01T00:00:00.000Z"),
                get("cron?expression=@yearly&count=1").ok().value());
    }
}
