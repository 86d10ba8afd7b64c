package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.Dispatching;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BatchApiTest extends ServedTest {
    @Test
    void listsBatchesAPageAtATime() {
        List.of("a", "n@2027-01-31T02:00:00Z", "c/d")
                .forEach(name -> create(NewTask.titled("t").batch(name)));

        assertEquals(kanban("batches", "--json").ok().json(), get("batches").ok());
        assertEquals(
                "</api/v1/batches?limit=2&start_after=2>; rel=\"next\"",
                get("batches?limit=2").header("Link"));
        assertEquals(List.of("a"), get("batches?start_after=2").ok().each("name"));
        assertEquals("running", get("batches/c%2Fd").ok().get("verdict"));
        assertEquals(1L, get("stats?batch=a").ok().get("counts.ready"));
        get("batches/typo").refuses(404, "no batch");
        get("stats?batch=typo").refuses(404, "no batch");
    }

    @Test
    void repairsAndRemovesABatch() throws IOException {
        long first = create(NewTask.builder().shell("x").batch("b").maxAttempts(1));
        long second = create(NewTask.titled("second").batch("b").after(first));
        long other = create("other");
        assertEquals(true, get("wait?batch=b&timeout=0").ok().get("timed_out"));
        Dispatching dispatcher = new Dispatching(board);
        dispatcher.end(dispatcher.start("one\ntwo\n"), 1);

        assertEquals(1L, get("wait?batch=b").ok().get("counts.skipped"));
        assertEquals(
                List.of("two"),
                get("logs?batch=b&tail=1").ok().each("text").stream()
                        .map(text -> text.toString().strip())
                        .toList());
        assertEquals(
                Map.of("changed", 2L, "refused", 0L),
                post("bulk/edit?batch=b", "{'timeout': '1h'}").ok().value());
        assertEquals(
                1L,
                post("bulk/retry?batch=b&status=failed", "{'downstream': true, 'fresh': true}")
                        .ok()
                        .get("changed"));
        assertEquals(TaskStatus.TODO, board.tasks().get(second).status());
        assertEquals(2L, post("bulk/cancel?batch=b", "").ok().get("changed"));
        assertEquals(2L, post("bulk/archive?lane=default", "").ok().get("changed"));
        assertEquals(
                2L,
                post("gc?batch=b", "{'older_than': 0, 'dry_run': true}").ok().get("tasks"));
        assertEquals(2L, post("gc?batch=b", "{'older_than': 0}").ok().get("tasks"));
        assertEquals(List.of(other), get("tasks?archived").ok().each("id"));
    }

    @Test
    void aMissingOrMistypedFilterChangesNothing() {
        long id = create("task");

        post("bulk/cancel", "").refuses(400, "filter is missing");
        post("bulk/cancel?lane=default", "{'batch': 'b'}").refuses(400, "unknown field");
        post("bulk/cancel?bach=b", "").refuses(400, "unknown parameter");
        post("bulk/edit?lane=none", "{'prioritty': 1}").refuses(400, "prioritty");
        get("wait?lane=default&timeout=1h").refuses(400, "at most 5m");

        assertEquals(TaskStatus.READY, board.tasks().get(id).status());
    }
}
