package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.NewTask;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PageDataTest extends ServedTest {
    private void createMany(int count, NewTask.Builder task) {
        board.tasks().createAll(Collections.nCopies(count, task.build()));
    }

    private List<Object> column(String status, String query) {
        return get("/page/columns?status=" + status + query)
                .ok()
                .at("columns." + status + ".cards")
                .each("id");
    }

    @Test
    void everyMoveIsRefusedForAVersionThatIsNotTheCardsAnyMore() {
        createMany(2, NewTask.titled("t"));
        Object seen = get("/page/columns?status=ready")
                .ok()
                .at("columns.ready.cards")
                .each("version")
                .get(0);
        board.tasks().edit(1, task -> task.review(true));
        String stale = "'if_version': " + seen + "}";

        for (String move :
                List.of("promote", "unblock", "cancel", "retry", "archive", "approve", "complete", "fail", "release")) {
            post("tasks/1/" + move, "{" + stale).refuses(409, "is at version");
        }
        post("tasks/1/block", "{'reason': 'r', " + stale).refuses(409, "is at version");
        post("tasks/2/cancel", "{" + stale).ok();
    }

    @Test
    void namesWhatATaskWillStartAndSuggestsFilters() {
        createMany(2, NewTask.titled("parent").label("100%").label("docs").batch("night"));
        createMany(1, NewTask.titled("next").after(1).label("big docs"));
        createMany(1, NewTask.titled("clean up").afterAny(1));
        createMany(1, NewTask.titled("waits for both").after(1).after(2));

        assertEquals(
                List.of(3L, 4L),
                get("/page/tasks/1/waiting").ok().at("after_success").each("id"));
        assertEquals(
                List.of(4L),
                get("/page/tasks/1/waiting").ok().at("after_failure").each("id"));
        assertEquals(
                "[\"big docs\",\"docs\"]\n",
                get("/page/names?of=label&part=oc").raw().body());
        assertEquals(
                "[\"100%\",\"big docs\",\"docs\"]\n",
                get("/page/names?of=label").raw().body());
        assertEquals("[\"night\"]\n", get("/page/names?of=batch&part=ig").raw().body());
    }

    @Test
    void pagesHoldEveryTaskOnceWithTheLastFinishedFirst() {
        createMany(130, NewTask.titled("t"));
        board.tasks().cancel(LongStream.rangeClosed(2, 130).boxed().toList());
        clock.advance(Duration.ofSeconds(1));
        board.tasks().cancel(List.of(1L));

        List<Object> ids = IntStream.range(0, 4)
                .boxed()
                .flatMap(page -> column("cancelled", "&page=cancelled:" + page).stream())
                .toList();

        assertEquals(List.of(1L, 130L), ids.subList(0, 2));
        assertEquals(130, ids.size());
        assertEquals(130, Set.copyOf(ids).size());
        assertEquals(ids.subList(120, 130), column("cancelled", "&page=cancelled:99"));
    }

    @Test
    void readyTasksAreInTheOrderOfClaims() {
        createMany(50, NewTask.titled("t"));
        create(NewTask.titled("urgent").priority(5));
        create(NewTask.titled("soon").priority(9).notBefore(clock.instant().plusSeconds(1)));
        create(NewTask.titled("elsewhere").priority(7).lane("other"));
        clock.advance(Duration.ofSeconds(1));

        assertEquals(List.of(52L, 53L, 51L, 1L), column("ready", "").subList(0, 4));
        assertEquals(LongStream.rangeClosed(39, 50).boxed().toList(), column("ready", "&lane=default&page=ready:1"));
    }

    @Test
    void lanesAndResourcesComeAPageAtATime() {
        board.tasks()
                .createAll(IntStream.range(100, 350)
                        .mapToObj(i -> NewTask.titled("t")
                                .lane("Lane-" + i)
                                .resource("user:" + i)
                                .build())
                        .toList());
        createMany(2, NewTask.titled("t").lane("Lane-100").resource("user:vip:1"));
        createMany(3, NewTask.titled("t").lane("Lane-100").resource("user:own"));
        board.lanes().setResource("user:", each -> each.prefix(true));
        board.lanes().setResource("user:vip:", each -> each.prefix(true));
        board.lanes().setResource("user:own", 2);

        assertEquals(250L, get("/page/lanes").ok().get("count"));
        assertEquals(20, get("/page/lanes").ok().at("rows").each("name").size());
        assertEquals("Lane-340", get("/page/lanes?page=99").ok().text("rows.0.name"));
        assertEquals(
                List.of("Lane-333"),
                get("/page/lanes?find=lane-333").ok().at("rows").each("name"));
        assertEquals(250L, get("/page/overview").ok().get("lane_count"));
        assertEquals(
                "[\"Lane-333\"]\n", get("/page/names?of=lane&part=333").raw().body());
        get("/page/lanes?page=-1").refuses(400, "page");

        assertEquals(
                List.of("user:", "user:own", "user:vip:", "user:vip:1", "user:100"),
                get("/page/resources").ok().at("rows").each("name").subList(0, 5));
        assertEquals(
                List.of(250L, 3L, 2L, 2L, 1L),
                get("/page/resources").ok().at("rows").each("queued").subList(0, 5));
    }

    @Test
    void theSearchBoxTakesWordsIdsAndKeys() {
        create(NewTask.titled("Resize 2 images").key("zq"));
        create(NewTask.titled("Send mail").lane("mail"));

        assertEquals(List.of(1L), column("ready", "&q=resi"));
        assertEquals(List.of(1L), column("ready", "&q=zq"));
        assertEquals(List.of(2L), column("ready", "&q=%232"));
        assertEquals(List.of(), column("ready", "&q=%231&lane=mail"));
        assertEquals(List.of(), column("ready", "&q=%2399999999999999999999"));
    }

    @Test
    void aBoardIsNamedAfterItsProjectOrDatabase() {
        assertEquals("shop", PageRoutes.name("/srv/shop/.kanban"));
        assertEquals("jobs", PageRoutes.name("/srv/jobs"));
        assertEquals("jobs", PageRoutes.name("postgresql://me@db/jobs?schema=a"));
        assertEquals("kanban", PageRoutes.name("/.kanban"));
    }
}
