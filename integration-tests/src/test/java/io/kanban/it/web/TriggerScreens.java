package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Hook;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.internal.model.Definition;
import io.kanban.testing.Receiver;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

abstract class TriggerScreens {
    private final OperatedBoard site;
    private final Browser browser;
    private final Board board;

    TriggerScreens(OperatedBoard site) {
        this.site = site;
        browser = site.browser;
        board = site.board;
    }

    @AfterEach
    void removeTriggers() {
        board.schedules().list().forEach(schedule -> board.schedules().remove(schedule.name()));
        board.hooks().list().forEach(hook -> board.hooks().remove(hook.name()));
    }

    private void press(String button) {
        browser.click("button[aria-label^='" + button + "']");
    }

    @Test
    void aScheduleIsCreatedFiredBackfilledPausedAndRemoved() {
        site.open("triggers");
        browser.click("#new-schedule");
        site.fill("name", "<b>yearly");
        site.fill("when", "61 2 1 1 *");
        browser.sees(".preview", "minute");
        site.fill("when", "30 2 1 1 *");
        site.fill("zone", "UTC");
        site.fill("shell", "true");
        browser.sees(".preview", "At 02:30 on the 1st of the month in January (UTC time)");
        browser.sees(".preview time", "11:30");
        site.inspect("schedule-form");
        site.submit();
        browser.sees(".trigger-head h2", "<b>yearly");
        browser.sees(".upcoming", "11:30");

        press("Fire now");
        site.submit();
        browser.sees("[aria-label='Last results']", "Succeeded");
        press("Backfill");
        browser.script("""
                const { from, to } = document.querySelector('dialog form').elements;
                [from.value, to.value] = ['2020-01-01T11:30', '2022-01-01T11:29'];
                to.dispatchEvent(new Event('input', { bubbles: true }));
                """);
        browser.sees(".preview", "2 firings");
        site.submit();
        browser.counts("[aria-label='Last results'] .pill[data-tone=done]", 3);
        assertEquals(
                Instant.parse("2020-01-01T02:30:00Z"),
                board.schedules().firings("<b>yearly", 9).get(2).scheduledAt());

        press("Pause");
        browser.sees(".trigger-head", "Paused");
        assertTrue(board.schedules().get("<b>yearly").paused());
        press("Remove");
        site.submit();
        browser.counts("#new-schedule", 1);
        assertEquals(List.of(), board.schedules().list());
    }

    @Test
    void skippedFiringsAreExplainedAndAnEditKeepsWhatTheFormLacks() {
        Path elsewhere = site.sandbox.home();
        NewTask unclaimed = NewTask.titled("Sync")
                .lane("sync")
                .label("a,b")
                .priority(4)
                .env("A", "1")
                .createdFrom(elsewhere)
                .build();
        board.schedules()
                .set(
                        "sync",
                        NewSchedule.every(Duration.ofSeconds(1))
                                .zone(ZoneId.of("UTC"))
                                .task(unclaimed)
                                .build());
        site.open("triggers?schedule=sync");
        browser.sees("[aria-label='Skipped firings']", "had not finished");
        press("Edit");
        site.fill("when", "12h");
        site.submit();
        NewSchedule edited = board.schedules().get("sync").definition();
        assertEquals(Optional.of(Duration.ofHours(12)), edited.period());
        Definition task = Definition.of(edited.task());
        assertEquals(
                List.of(List.of("a,b"), 4, Map.of("A", "1"), elsewhere.toString()),
                List.of(List.copyOf(task.labels), task.priority, task.env, task.createdFrom));
        site.inspect("schedule");

        site.sandbox.write("nightly.yaml", "tasks:\n  a: {run: 'true'}\n");
        site.open("triggers");
        browser.click("#new-schedule");
        site.fill("name", "sync");
        site.fill("when", "0 2 * * mon-fri");
        site.fill("file", "nightly.yaml");
        site.isRefused("There is a schedule named sync already");
        site.fill("name", "nightly");
        site.submit();
        press("Edit");
        site.fill("lane", "night");
        site.submit();
        browser.sees(".facts", "night");
        assertEquals(
                Optional.of(site.sandbox.dir().resolve("nightly.yaml")),
                board.schedules().get("nightly").definition().file());

        board.hooks()
                .set("alerts", hook -> hook.on("batch-failed").on("blocked").toLane("alerts"));
        site.open("triggers");
        browser.sees("[data-name=sync]", "Skipped");
        site.inspect("triggers");
        IntStream.range(10, 35)
                .forEach(each -> board.schedules()
                        .set(
                                "a" + each,
                                NewSchedule.cron("@yearly").task(unclaimed).build()));
        browser.counts("[data-name=a34]", 1);
        browser.click("[aria-label='Next page']");
        browser.counts("[aria-label=Schedules] tbody tr", 2);
    }

    @Test
    void cronExpressionsAreSaidInWords() {
        Map<String, String> words = Map.ofEntries(
                Map.entry("@daily", "At 00:00 every day"),
                Map.entry("* * * * *", "Every minute"),
                Map.entry("*/15 9-17 * * MON-fri", "Every 15 minutes from 09:00 to 17:45 on Monday to Friday"),
                Map.entry("*/25 * * * *", "Every hour at :00, :25 and :50"),
                Map.entry("5 */2 * * *", "Every 2 hours at :05"),
                Map.entry("0 8-20 * * 0,6,7", "Every hour from 08:00 to 20:00 on Saturday and Sunday"),
                Map.entry("0 0 13 * fri", "At 00:00 on the 13th of the month, and also on Friday"),
                Map.entry("0 0 */15 * 1", "At 00:00 on the 1st, 16th and 31st of the month, but only on Monday"),
                Map.entry("0 0 1-31 * 1", "At 00:00 every day"),
                Map.entry("0,30 6,18 * jun-aug *", "At 06:00, 06:30, 18:00 and 18:30 every day in June to August"));
        site.open("triggers");
        words.forEach((cron, expected) -> assertEquals(
                expected,
                browser.script("return import('/assets/timing.js').then((it) => it.cronInWords(arguments[0]))", cron)));
    }

    @Test
    void aHookIsCreatedTestedAndItsDeliveryRetried() {
        try (Receiver receiver = new Receiver()) {
            receiver.answer(503);
            site.open("triggers");
            browser.click("#new-hook");
            site.fill("name", "team");
            site.fill("url", receiver.url());
            browser.click("[name=on-batch-failed]");
            site.inspect("hook-form");
            site.submit();
            assertEquals(
                    List.of("failed", "batch-failed"), board.hooks().get("team").kinds());
            board.lanes().set("kanban.hook.team", lane -> lane.backoff(Duration.ofHours(1)));

            press("Test");
            site.submit();
            browser.sees(".toast", "The test did not arrive");
            browser.sees("[aria-label=Deliveries] tbody", "503");
            site.inspect("hook");
            receiver.answer(200);
            press("Retry delivery");
            site.submit();
            browser.sees("[aria-label=Deliveries] tbody", "Delivered");
            assertEquals(2, receiver.posts().size());
            assertFalse(
                    browser.script("return document.body.innerHTML").toString().contains(Receiver.PRIVATE));

            press("Edit");
            browser.click("[name=on-failed]");
            site.isRefused("Give the whole URL");
            browser.press(Keys.ESCAPE);
        }
    }

    @Test
    void editingAHookKeepsItsCommandAndItsDirectory() {
        List<String> command = List.of("echo", "it's");
        board.hooks()
                .set(
                        "local",
                        hook -> hook.on("review")
                                .command(command)
                                .cwd(site.sandbox.home())
                                .gather(Duration.ofMinutes(5)));
        site.open("triggers?hook=local");
        press("Edit");
        browser.click("[name=on-blocked]");
        site.submit();
        Hook hook = board.hooks().get("local");
        assertEquals(
                List.of(List.of("blocked", "review"), command, site.sandbox.home(), Optional.of(Duration.ofMinutes(5))),
                List.of(hook.kinds(), hook.command(), hook.cwd(), hook.gather()));
    }
}
