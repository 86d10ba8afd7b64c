package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Lane;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.Resource;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

abstract class HealthScreen {
    private final OperatedBoard site;
    private final Browser browser;
    private final Board board;

    HealthScreen(OperatedBoard site) {
        this.site = site;
        browser = site.browser;
        board = site.board;
    }

    private Lane lane(String name) {
        return board.lanes().list().stream()
                .filter(lane -> lane.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    @Test
    void showsWorkersRatesAndQueuesAndEditsLimits() {
        String wide = "a-lane-with-a-very-long-name".repeat(6);
        board.lanes().set(wide, lane -> lane.limit(2));
        board.lanes().set("mail", lane -> lane.rate(Rate.parse("2/h")));
        board.lanes().setResource("customer:", each -> each.prefix(true).ordered(true));
        IntStream.range(0, 3)
                .forEach(each ->
                        board.tasks().create(NewTask.titled("mail").lane("mail").build()));
        List.of("gpu", "customer:7", "gpu", "gpu")
                .forEach(name -> board.tasks()
                        .create(NewTask.titled("train")
                                .lane("train")
                                .resource(name)
                                .build()));
        Worker mailer = Worker.on(board).lane("mail").name("mailer").start(job -> Outcome.done());
        try (mailer) {
            site.open("health");
            browser.sees("[aria-label='Library workers']", "mailer");
            browser.sees("[data-name=mail] .use", "2 of 2/h");
            browser.sees("[aria-label=Resources] tbody tr:first-child", "gpu");
            assertEquals(
                    false,
                    browser.script(
                            "return [...document.querySelectorAll('.records')].some((each) => each.scrollWidth > each.clientWidth)"));
            browser.script("document.querySelector('[aria-label=Lanes]').scrollIntoView()");
            site.inspect("health");

            browser.click("[aria-label='Limits of lane mail']");
            site.fill("rate", "fast");
            site.isRefused("fast");
            board.lanes().set("mail", lane -> lane.rate(Rate.parse("1/h")).maxAttempts(9));
            site.fill("rate", "9/h");
            site.fill("limit", "4");
            site.isRefused("Someone else changed its rate");
            site.inspect("limits");
            site.submit();
            browser.sees("[data-name=mail] .use", "3 of 9/h");
        }
        assertEquals(
                List.of(OptionalInt.of(4), OptionalInt.of(9)),
                List.of(lane("mail").limit(), lane("mail").maxAttempts()));

        browser.click("[aria-label='Limits of resource customer:7']");
        site.fill("limit", "3");
        site.submit();
        Resource own = board.lanes().resources().stream()
                .filter(each -> each.name().equals("customer:7"))
                .findAny()
                .orElseThrow();
        assertEquals(List.of(3, true), List.of(own.limit(), own.ordered()));
    }

    @Test
    void manyLanesArePagedAndFoundByName() {
        List<Long> ids = board
                .tasks()
                .createAll(IntStream.range(100, 310)
                        .mapToObj(i -> NewTask.titled("t").lane("zone-" + i).build())
                        .toList())
                .stream()
                .map(task -> task.id())
                .toList();
        site.open("health");
        browser.type("[aria-label='Find lanes']", "zone-");
        browser.sees("[aria-label=Lanes] .pager", "1–20 of 210");
        browser.click("[aria-label=Lanes] [aria-label='Next page']");
        browser.click("[data-name=zone-120] a");
        browser.counts(".card", 1);
        browser.replace("input#lane", "zone-309");
        browser.counts(".card[data-id='" + ids.get(209) + "']", 1);
        board.tasks().cancel(ids);
        board.tasks().archive(ids);
    }

    @Test
    void pausesALaneForATime() {
        board.lanes().set("nights", lane -> lane.limit(1));
        site.open("health");
        browser.click("[aria-label='Pause lane nights']");
        browser.type("dialog select", "Another");
        site.fill("other", "90m");
        site.submit();
        browser.sees("[data-name=nights]", "Paused; resumes in 1h");
        assertTrue(
                lane("nights").pausedUntil().orElseThrow().isAfter(Instant.now().plus(Duration.ofHours(1))));
        browser.click("[aria-label='Resume lane nights']");
        site.submit();
        assertEquals(Optional.empty(), lane("nights").pausedUntil());
    }

    @Test
    void aTaskIsCompletedWhenItIsDoneAndNotAtEachRound() {
        long id = board.tasks()
                .create(NewTask.titled("twice").lane("rounds").review(true).build())
                .id();
        site.open("health");
        long before = Long.parseLong(
                browser.script("return document.querySelector('.tile[data-tone=done] strong').textContent")
                        .toString());
        board.claims().complete(board.claims().claimTask(id, ClaimRequest.any()).ref(), null);
        board.reviews().requestChanges(id, "Again.", List.of());
        board.claims().complete(board.claims().claimTask(id, ClaimRequest.any()).ref(), null);
        browser.sees("[data-name=rounds] [data-head=Review]", "1");
        board.tasks().approve(id);
        browser.sees("[data-name=rounds] [data-head=Done]", "1");
        browser.sees(".tile[data-tone=done] strong", Long.toString(before + 1));
    }
}
