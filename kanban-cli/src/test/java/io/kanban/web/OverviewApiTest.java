package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.Report;
import io.kanban.Wait;
import io.kanban.cli.testing.Tree;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OverviewApiTest extends ServedTest {
    private ClaimRef claim(long id) {
        return board.claims().claimTask(id, ClaimRequest.any()).ref();
    }

    private void complete(long id) {
        board.claims().complete(claim(id), "ok");
    }

    private void fail(long id) {
        board.claims().fail(claim(id), "broke");
    }

    private static NewTask.Builder step(String key) {
        return NewTask.titled(key).key(key).batch("night-1").maxAttempts(1);
    }

    private static List<NewTask> many(int count, IntFunction<NewTask.Builder> task) {
        return IntStream.range(0, count).mapToObj(i -> task.apply(i).build()).toList();
    }

    private static List<String> edges(Tree graph) {
        Tree edges = graph.at("edges");
        return IntStream.range(0, edges.each("kind").size())
                .mapToObj(i -> edges.each("parent").get(i) + " "
                        + edges.each("kind").get(i) + " " + edges.each("child").get(i))
                .toList();
    }

    /** Task 1, the cells 2 to 301, and then 302 and 303. */
    private void createMatrix() {
        create(step("fetch"));
        board.tasks().createAll(many(300, i -> step("test[" + i + "]").after(1)));
        NewTask.Builder publish = step("publish");
        IntStream.rangeClosed(2, 301).forEach(publish::after);
        create(publish);
        create(step("announce").after(302));
        complete(1);
    }

    @Test
    void theGraphHasTheUnfinishedWorkAndItsHolders() {
        create("alone");
        create("old");
        create(NewTask.titled("older").after(2));
        complete(2);
        complete(3);
        assertEquals(List.of("2 after 3"), edges(get("graph").ok()));

        create("root");
        create(NewTask.titled("middle").after(4));
        create(NewTask.titled("last").afterAny(5));
        board.claims().block(claim(4), "which key?");

        Tree graph = get("graph").ok();
        assertEquals(List.of("4 after 5", "5 after_any 6"), edges(graph));
        assertEquals(true, graph.get("complete"));
        assertEquals(List.of(2L), graph.at("holders").each("holds"));
        assertEquals(List.of("which key?"), get("tasks/6/holders").ok().each("error"));
        assertEquals(List.of(), get("tasks/4/holders").ok().each("id"));
        assertEquals(edges(graph), edges(get("graph?around=6").ok()));
        assertEquals(List.of("2 after 3"), edges(get("graph?q=older").ok()));
        assertEquals(List.of(), edges(get("graph?q=nothing").ok()));
        get("tasks/99/holders").is(404);
    }

    @Test
    void theGraphIsBoundedAndSaysSo() {
        create("root");
        board.tasks().createAll(many(200, i -> NewTask.titled("fan").after(1)));

        for (String query : List.of("", "?around=1", "?q=fan")) {
            Tree large = get("graph" + query).ok();
            assertTrue(large.at("nodes").each("name").size() <= 150, query);
            assertEquals(false, large.get("complete"), query);
        }
    }

    @Test
    void theBatchFilterHoldsAroundATask() {
        create(NewTask.titled("shared"));
        create(NewTask.titled("a").batch("one").after(1));
        create(NewTask.titled("b").batch("one").after(2));
        create(NewTask.titled("c").batch("two").after(2));

        Tree graph = get("graph?around=2&batch=one").ok();

        assertEquals(List.of("1 after 2", "2 after 3"), edges(graph));
        assertEquals(List.of(false, true, true), graph.at("nodes").each("matches"));
        assertFalse(
                get("graph?around=2&batch=two").ok().at("nodes").each("name").contains("3"));
    }

    @Test
    void aMatrixIsOneNodeBesideItsFailedCell() {
        createMatrix();
        complete(2);
        fail(250);

        Tree graph = get("graph").ok();
        assertEquals(
                List.of("1", "cells:2", "250", "302", "303"), graph.at("nodes").each("name"));
        assertEquals(
                List.of("1 after 250", "1 after cells:2", "250 after 302", "302 after 303", "cells:2 after 302"),
                edges(graph));
        assertEquals(true, graph.get("complete"));
        assertEquals(
                Map.of("ready", 298L, "done", 1L, "failed", 1L),
                graph.at("nodes").each("counts").get(1));
        assertEquals(List.of(250L), get("tasks/303/holders").ok().each("id"));
        assertEquals(List.of(250L), get("folds/cells:2?status=failed").ok().each("id"));
        assertEquals(
                List.of(300L, 301L), get("folds/cells:2?start_after=299").ok().each("id"));
        assertTrue(get("folds/cells:2").header("Link").contains("start_after=101"));
        get("folds/cells:1").refuses(404, "no fold");
    }

    @Test
    void subtasksAreFoldedAndHoldUpTheirSpawnersChildren() {
        create(step("discover"));
        create(step("gather").after(1));
        ClaimRef discover = claim(1);
        board.claims().spawnAll(discover, many(50, i -> NewTask.titled("shard " + i)));
        board.claims().await(discover, Wait.forSubtasks());
        board.claims().block(claim(20), "stuck");

        assertEquals(20L, get("tasks/2/holders").ok().each("id").get(0));
        assertEquals(2L, get("tasks/2/holders").ok().each("holds").get(0));
        assertEquals(
                List.of("1 after 2", "1 spawn 20", "1 spawn subtasks:1", "20 subtask 2", "subtasks:1 subtask 2"),
                edges(get("graph").ok()));
        Tree rows = get("batches/night-1/timeline").ok().at("rows");
        assertEquals(List.of("1", "subtasks:1", "2"), rows.each("name"));
        assertEquals(List.of(0L, 1L, 0L), rows.each("depth"));
        assertEquals(List.of(20L), get("folds/subtasks:1?status=blocked").ok().each("id"));
    }

    @Test
    void subtasksFromBeforeARerunAreAFoldOfTheirOwn() {
        create(step("discover"));
        ClaimRef first = claim(1);
        board.claims().spawnAll(first, many(9, i -> NewTask.titled("shard " + i)));
        board.claims().complete(first, "ok");
        IntStream.rangeClosed(2, 10).forEach(this::complete);
        post("tasks/1/retry", "{'force': true}").ok();
        board.claims().spawnAll(claim(1), many(10, i -> NewTask.titled("shard " + i)));

        assertEquals(
                List.of("1", "earlier:1", "subtasks:1"),
                get("batches/night-1/timeline").ok().at("rows").each("name"));
        assertEquals(9, get("folds/earlier:1").ok().each("id").size());
        assertEquals(10, get("folds/subtasks:1").ok().each("id").size());
    }

    @Test
    void aTimelineHasTheReportsCriticalPathAndTheRootFailure() {
        createMatrix();
        complete(2);
        fail(250);

        Tree timeline = get("batches/night-1/timeline").ok();

        assertEquals(
                List.of("fetch", "test", "publish", "announce"),
                timeline.at("rows").each("place"));
        assertEquals(List.of(250L), timeline.at("causes").each("id"));
        assertEquals(List.of(2L), timeline.at("causes").each("holds"));
        assertEquals(
                board.tasks().report("night-1").criticalPath().stream()
                        .map(Report.PathEntry::taskId)
                        .toList(),
                timeline.at("critical_path").at("tasks").each("id"));
        Tree last = get("batches/night-1/timeline?offset=3&limit=2").ok();
        assertEquals(List.of("303"), last.at("rows").each("name"));
        assertEquals(4L, last.get("row_count"));
        get("batches/none/timeline").refuses(404, "no batch");
    }

    @Test
    void theRunsOfAPipelineAreKnownByTheirNames() {
        List<String> runs =
                List.of("etl@2027-01-31T01:00:00Z", "etl-20270131-010000-0a1b2", "etl-42", "etl-2027-01-31", "etl");
        runs.forEach(name -> create(NewTask.titled("load").batch(name)));
        List.of("etl-eu", "2027", "v2")
                .forEach(name -> create(NewTask.titled("other").batch(name)));

        assertEquals(5, get("batches?pipeline=etl").ok().each("name").size());
        assertEquals(
                List.of("v2", "2027", "etl-eu", "etl"),
                get("batches?limit=4").ok().each("pipeline"));
    }
}
