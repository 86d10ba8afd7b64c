package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The main flows in Chromium on a file board, and the page's promises: it loses nothing, asks first and tells the truth. */
class WebHabitsIT extends MainFlows {
    @Test
    void removingADependencySaysWhatWillStart() {
        long parent = create(NewTask.titled("gate").triage(true));
        long held = create(NewTask.titled("held").after(parent));
        open("board", "&task=" + held);
        browser.click("#move");
        browser.click("[data-target=ready]");
        browser.sees(".toast", "waits for");

        browser.click("#edit");
        browser.replace("[name=after]", "");
        browser.click(SUBMIT);
        browser.sees("dialog .error", "may start at once");
        browser.click("dialog footer button");

        browser.click(".relatives button");
        browser.sees("dialog", "can start at once");
        assertEquals(TaskStatus.TODO, status(held));
        browser.click(SUBMIT);
        seesIn("ready", held);
    }

    @Test
    void aSaveChangesOnlyWhatWasChanged() {
        long id = create(NewTask.titled("two\nlines").label("a,b").env("PEM", "one\ntwo"));
        open("board", "&task=" + id);
        browser.doubleClick("#edit");
        browser.replace("[name=priority]", "4");
        browser.counts("dialog", 1);
        browser.type("[name=labels]", Keys.END, ", c");
        browser.click("dialog summary");
        browser.type("[name=env]", Keys.chord(Keys.CONTROL, Keys.END), "\nB=2");
        browser.type("[name=cwd]", "~/site");
        browser.click(SUBMIT);

        browser.sees(".toast", "Saved");
        Task task = board.tasks().get(id);
        assertEquals(
                List.of("two\nlines", 4, List.of("a,b", "c"), Map.of("PEM", "one\ntwo", "B", "2")),
                List.of(task.title(), task.priority(), task.labels(), task.env()));
        assertEquals(sandbox.home().resolve("site").toString(), task.cwd().orElseThrow());
    }

    @Test
    void whatWasTypedOutlivesItsForm() {
        create(NewTask.titled("holder").key("taken"));
        open("board", "");
        browser.click("#new-task");
        browser.type("[name=title]", "Precious");
        browser.click("dialog summary");
        browser.type("[name=key]", "taken");
        browser.click("dialog [aria-label=Close]");
        browser.sees(".toast", "is kept");

        browser.script("location.reload()");
        browser.counts(".toast", 0);
        browser.click("#new-task");
        browser.sees("[name=title]", "Precious");
        browser.script("""
                const real = fetch;
                const slow = new Promise((resolve) => (window.answer = resolve));
                window.fetch = async (path, options) => (options.method === 'POST' && await slow, real(path, options));
                """);
        browser.click(SUBMIT);
        browser.click("dialog footer button");
        browser.sees(".toast", "still being sent");
        browser.script("answer()");
        browser.sees("dialog[open] .error", "already has the key");

        browser.replace("[name=key]", "free");
        browser.click(SUBMIT);
        browser.sees(".card", "Precious");
        browser.click("#new-task");
        browser.counts("dialog .restored[hidden]", 1);
    }

    @Test
    void aSecondFileOfOneNameAsksFirst() {
        long id = create(NewTask.titled("t"));
        board.tasks().attach(id, "notes.txt", "first".getBytes(StandardCharsets.UTF_8));
        open("board", "&task=" + id);

        browser.drop(".panel h2", "notes.txt", "the second");
        browser.sees("dialog", "has a file of that name");
        assertEquals(5, board.tasks().attachmentContent(id, "notes.txt").length);
        browser.click(SUBMIT);
        browser.sees("[aria-label=Attachments]", "10 B");
    }

    @Test
    void historyTellsWhatWasSaidAndRefusalsNameNoCommand() {
        long parent = create(NewTask.titled("parent"));
        long id = create(NewTask.titled("t").maxAttempts(1));
        board.claims().block(claim(id), "Which region?");
        board.tasks().unblock(List.of(id), "North");
        board.claims().fail(claim(id), "No route");
        board.tasks().attach(id, "trace.txt", new byte[3]);
        board.tasks().edit(id, task -> task.priority(2));
        board.tasks().link(parent, id);
        board.lanes().set(lane, settings -> settings.command(List.of("make", "all")));
        open("board", "&task=" + id);
        for (String said : List.of(
                "Which region?", "answered", "North", "No route", "trace.txt", "priority", "after #" + parent)) {
            browser.sees(".history", said);
        }

        browser.type("#parent input", "nobody", Keys.ENTER);
        browser.sees(".toast", "no task 'nobody'");
        browser.click(".relatives a");
        browser.sees("[aria-label='Command of its lane']", "make all");
        browser.sees(".why", "no dispatcher");
        browser.counts("[data-move=complete]", 0);
        String words = browser.script("return document.body.innerText").toString();
        assertFalse(words.contains("`kanban") || words.contains("--force"), words);
    }

    @Test
    void aLogCanBeReadBackAndFollowsANewAttempt() {
        long id = create(NewTask.titled("t").maxAttempts(1));
        Semaphore go = new Semaphore(0);
        Worker worker = Worker.on(board).lane(lane).start(job -> {
            int attempt = board.tasks().runs(id).size();
            job.log("attempt " + attempt + " begins\n" + "filler\n".repeat(60));
            if (attempt == 1) {
                go.acquire();
                job.log("a later line");
            }
            return Outcome.failed("no luck");
        });
        try (worker) {
            try {
                open("board", "&task=" + id);
                browser.sees(".log", "attempt 1 begins");
                browser.script("""
                        const log = document.querySelector('.log');
                        log.scrollTop = 0;
                        getSelection().setBaseAndExtent(log.firstChild.firstChild, 0, log.firstChild.firstChild, 9);
                        """);
            } finally {
                go.release();
            }
            browser.sees(".log", "a later line");
            assertEquals(
                    "0 attempt 1",
                    browser.script("return `${document.querySelector('.log').scrollTop} ${getSelection()}`"));

            Browser.patiently().until(() -> status(id) == TaskStatus.FAILED);
            board.tasks().retry(List.of(id));
            browser.click("[aria-label=Attempt] option[value='1']");
            browser.sees(".log", "attempt 1 begins");
            Browser.patiently().until(() -> status(id) == TaskStatus.FAILED);
            board.tasks().retry(List.of(id));
            browser.sees(".log", "attempt 3 begins");
        }
    }

    @Test
    void theAddressTheBoxesAndTheCardsAgree() {
        board.tasks()
                .createAll(Collections.nCopies(
                        41, NewTask.titled("filler").lane(lane).build()));
        create(NewTask.titled("Resize thumbnails").label("seldom"));
        open("board", "");
        browser.click("#label");
        browser.counts("#label-names [value=seldom]", 1);

        browser.type("#search", "thumb");
        browser.counts(".card", 1);
        browser.script("history.back()");
        browser.counts(".card", 40);
        assertEquals("", browser.script("return document.getElementById('search').value"));
        browser.type("#search", "thumb");
        browser.counts(".card", 1);
        browser.type("#search", Keys.ESCAPE);
        browser.counts(".card", 40);

        browser.click("[aria-label='Next page']");
        browser.counts(".card", 2);
        assertTrue(browser.address().contains("page=ready"), browser.address());
    }

    @Test
    void theFocusGoesToANeighbourWhenItsCardLeaves() {
        long leaving = create(NewTask.titled("leaving"));
        long staying = create(NewTask.titled("staying"));
        open("board", "");
        browser.script("document.querySelector(arguments[0]).focus()", card(leaving));

        board.tasks().cancel(List.of(leaving));
        browser.counts(card(staying) + ":focus", 1);
    }

    @Test
    void aPhoneShowsTheMatchAndAWholeCardOnItsSide() {
        create(NewTask.titled("idea").triage(true));
        long done = create(NewTask.titled("needle"));
        board.claims().complete(claim(done), null);
        String inSight = """
                const box = document.querySelector(arguments[0]).getBoundingClientRect();
                return [[box.left + 9, box.top + 2], [box.right - 9, box.bottom - 2]]
                  .every(([x, y]) => document.elementFromPoint(x, y)?.closest(arguments[0]));
                """;
        browser.resize(375, 740, 1);
        try {
            open("board", "");
            browser.type("#search", "needle");
            browser.counts(".card", 1);
            assertEquals(true, browser.script(inSight, card(done)));

            browser.resize(667, 320, 1);
            browser.script("document.querySelector('.card').scrollIntoView()");
            assertEquals(true, browser.script(inSight, card(done)));
        } finally {
            browser.resize(1440, 900, 1);
        }
    }
}
