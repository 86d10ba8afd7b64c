package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.Wait;
import io.kanban.it.Sandbox;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The Batches and Graph views, and a task's flow. */
abstract class RunScreens {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final String MIDDLE_OF = """
            const middle = (selector) => {
              const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
              return [x + width / 2, y + height / 2];
            };
            const [[x, y], [boxX, boxY]] = [middle(arguments[0]), middle('.canvas')];
            return [Math.round(x - boxX), Math.round(y - boxY)];
            """;
    private static final String NODES_OUT_OF_VIEW = """
            const box = document.querySelector('.canvas').getBoundingClientRect();
            return [...document.querySelectorAll(arguments[0])].map((node) => node.getBoundingClientRect())
              .filter((at) => at.left < box.left || at.right > box.right || at.top < box.top || at.bottom > box.bottom).length;
            """;

    private final OperatedBoard site;
    private final Browser browser;
    private final Sandbox sandbox;
    private final Board board;

    RunScreens(OperatedBoard site) {
        this.site = site;
        browser = site.browser;
        sandbox = site.sandbox;
        board = site.board;
    }

    private long create(NewTask.Builder task) {
        return board.tasks().create(task.build()).id();
    }

    private static NewTask.Builder step(String batch, String key) {
        return NewTask.titled(key).key(key).batch(batch).maxAttempts(1);
    }

    private NewTask.Builder script(String batch, String key, String text) {
        return step(batch, key).command(List.of("sh", "-c", text)).cwd(sandbox.dir());
    }

    private ClaimRef claim(long id) {
        return board.claims().claimTask(id, ClaimRequest.any()).ref();
    }

    private void awaitVerdict(String batch, String verdict) {
        Browser.patiently()
                .untilAsserted(
                        () -> assertEquals(verdict, board.tasks().batch(batch).verdict()));
    }

    private static String node(Object name) {
        return ".node[data-node='" + name + "']";
    }

    /** Returns the id of the task called load. */
    private long runNight(String batch, String load, String verdict) {
        long fetch = create(script(batch, "fetch", "true"));
        create(script(batch, "lint", "true").after(fetch));
        long middle = create(script(batch, "load", load).after(fetch));
        create(script(batch, "publish", "true").title(MARKUP).after(middle));
        awaitVerdict(batch, verdict);
        return middle;
    }

    @Test
    void aFailedNightIsFoundComparedRetriedAndRerun() {
        String night = "etl@2027-01-31T02:00:00Z";
        runNight("etl@2027-01-30T02:00:00Z", "true", "done");
        long load = runNight(night, "sleep 0.3; test -e mended || { echo no such table; exit 3; }", "failed");
        site.open("batches");
        browser.sees(".batch[data-batch='" + night + "'] .verdict", "Failed");
        site.inspect("batches");

        browser.click(".batch[data-batch='" + night + "'] .others");
        browser.counts(".batch", 2);
        browser.click(".ranges a:last-child");
        browser.counts(".nights tbody tr", 4);
        browser.counts(".nights .cell[data-tone=done]", 6);
        browser.counts(".nights .cell[data-tone=failed][data-id='" + load + "']", 1);
        site.inspect("nights");

        browser.click(".nights thead a");
        browser.sees(".causes", "1 task skipped");
        browser.sees(".causes .log", "no such table");
        browser.sees(".timeline", MARKUP);
        assertEquals(
                board.tasks().report(night).criticalPath().stream()
                        .map(entry -> Long.toString(entry.taskId()))
                        .toList(),
                browser.script("return [...document.querySelectorAll('.critical')].map((row) => row.dataset.row)"));
        site.inspect("batch");

        sandbox.write("mended", "");
        browser.click("#retry-failed");
        browser.sees("dialog", "1 failed task will run again");
        browser.click("dialog [type=submit]");
        browser.sees(".standing", "Succeeded");
        browser.counts("[data-row='" + load + "'] .span", 2);

        browser.click("[data-row='" + load + "'] .rerun");
        browser.sees("dialog .affected", MARKUP);
        browser.counts("dialog .affected li", 1);
        site.inspect("rerun");
        browser.click("dialog [type=submit]");
        browser.counts("[data-row='" + (load + 1) + "'] .span", 2);
        awaitVerdict(night, "done");
        assertEquals(1, board.tasks().runs(load - 1).size());
    }

    @Test
    void aBatchIsCancelledAfterAQuestionAndTakenUpAgain() {
        long first = create(script("long/1", "first", "exec sleep 120"));
        create(step("long/1", "second").after(first));
        site.open("batches?name=long%2F1");
        browser.counts(".span[data-tone=running]", 1);

        browser.click("#cancel-batch");
        browser.sees("dialog", "2 unfinished tasks");
        assertEquals(TaskStatus.RUNNING, board.tasks().get(first).status());
        browser.click("dialog [type=submit]");
        browser.sees(".standing", "2 cancelled");

        browser.click("#retry-cancelled");
        browser.click("dialog [type=submit]");
        browser.sees(".standing", "1 to do");
        board.tasks().cancel(List.of(first));
    }

    @Test
    void aTaskShowsItsProgressStepsSubtasksAndWaitsAndTakesASignal() {
        long order = create(step("order", "ship the order"));
        long invoice = create(step("order", "send the invoice").after(order));
        ClaimRef first = claim(order);
        board.claims().step(first, "charge", key -> "receipt");
        board.claims().progress(first, 3, 10L, MARKUP);
        List<NewTask> parcels = IntStream.range(0, 60)
                .mapToObj(i -> NewTask.titled("parcel " + i).build())
                .toList();
        long stuck = board.claims().spawnAll(first, parcels).get(55).id();
        site.open("board?batch=order");
        browser.sees(".card[data-id='" + order + "'] .progress", "3 of 10 · " + MARKUP);
        site.inspect("cards");

        board.claims().await(first, Wait.forSignal("paid"));
        browser.sees(".card[data-id='" + order + "']", "Waits for signal paid");
        browser.click(".card[data-id='" + order + "']");
        browser.sees("[aria-label=Steps]", "charge");
        browser.sees("[aria-label=Subtasks]", "60 ready");
        site.inspect("flow");
        browser.click("[aria-label=Waits] button");
        browser.type("dialog [name=payload]", "42 EUR", Keys.chord(Keys.CONTROL, Keys.ENTER));
        browser.sees("[aria-label=Waits]", "Answered");
        ClaimRef second = claim(order);
        assertEquals(
                Optional.of("42 EUR"),
                board.claims().await(second, Wait.forSignal("paid")).payload());

        browser.click("#signal");
        browser.type("dialog [name=name]", "paid", Keys.ENTER);
        browser.sees("dialog .error", "Only the first counts");
        browser.click("dialog footer [type=button]");

        board.claims().await(second, Wait.forSubtasks());
        board.claims().block(claim(stuck), "which address?");
        site.open("board?batch=order&task=" + invoice);
        browser.sees("[aria-label='Held up by'] li:first-child p", "which address?");
        browser.sees(".why", "waits for task " + order + " (to do)");
        site.inspect("held");
        browser.click("[aria-label='Held up by'] header a");
        browser.sees(node("subtasks:" + order), "1 blocked, 59 ready");
        browser.counts(".node", 4);
        browser.counts(".holding-up a", 3);
        site.inspect("subtasks");
    }

    @Test
    void aJavaJobsLogAndStackTraceAreShown() {
        long id = create(NewTask.titled("charge").lane("java").maxAttempts(1));
        Worker.on(board)
                .lane("java")
                .handle(job -> {
                    job.log("calling the bank");
                    throw new IllegalStateException("declined\n" + MARKUP, new IOException("connection reset"));
                })
                .runReady();
        site.open("board?lane=java&task=" + id);
        browser.sees(".panel .log", "calling the bank");
        browser.sees(".exceptions li:first-child pre", "IllegalStateException: declined\n" + MARKUP);
        browser.sees(".exceptions li:first-child .own", "RunScreens.java");
        browser.sees(".exceptions li:last-child pre", "Caused by: java.io.IOException: connection reset");
        site.inspect("trace");
    }

    @Test
    void theGraphOpensOnTheHolderAndFitsAndZoomsAboutItsCentre() {
        long last = create(step("chain", "link 0"));
        long holder = last + 14;
        for (int i = 1; i < 30; i++) {
            last = create(step("chain", "link " + i).after(last));
        }
        for (long id = holder - 14; id < holder; id++) {
            board.claims().complete(claim(id), "ok");
        }
        board.claims().block(claim(holder), "which key?");
        long other = create(step("other", "elsewhere").after(holder));
        site.open("graph?batch=chain");

        assertEquals(List.of(0L, 0L), browser.script(MIDDLE_OF, node(holder)));
        browser.sees(".holding-up", "Blocked · holds up 16 tasks");
        site.inspect("graph");
        browser.click("#fit");
        assertEquals(0L, browser.script(NODES_OUT_OF_VIEW, ".node"));
        browser.click(".holding-up a");
        browser.sees(".panel h2", "link 14");
        assertEquals(List.of(-280L, 0L), browser.script(MIDDLE_OF, node(holder)));
        Object neighbour = browser.script(MIDDLE_OF, node(holder + 1));
        browser.click("[aria-label='Zoom in']");
        assertEquals(List.of(-280L, 0L), browser.script(MIDDLE_OF, node(holder)));
        assertNotEquals(neighbour, browser.script(MIDDLE_OF, node(holder + 1)));

        browser.drag(node(holder + 1), node(holder));
        Object dragged = browser.script(MIDDLE_OF, node(holder));
        assertNotEquals(List.of(-280L, 0L), dragged);
        browser.pointAt(".top .brand");
        long added = create(step("chain", "added").after(holder - 5));
        browser.counts(node(added), 1);
        assertEquals(dragged, browser.script(MIDDLE_OF, node(holder)));
        browser.sees(".panel h2", "link 14");

        site.open("board?task=" + last);
        browser.sees("[aria-label='Held up by']", "link 14");
        site.open("graph?around=" + holder);
        browser.counts(node(other), 1);
        browser.type("#batch", "chain");
        browser.counts(node(other), 0);
        browser.counts(".node", 30);
    }

    @Test
    void aMatrixIsOneNodeThatListsItsCells() {
        long fetch = create(step("matrix", "fetch"));
        NewTask.Builder publish = step("matrix", "publish");
        board.tasks()
                .createAll(IntStream.range(0, 1_200)
                        .mapToObj(i ->
                                step("matrix", "test[" + i + "]").after(fetch).build())
                        .toList())
                .forEach(cell -> publish.after(cell.id()));
        create(publish);
        board.claims().complete(claim(fetch), "ok");
        board.claims().fail(claim(fetch + 700), "segfault");
        site.open("graph?batch=matrix");

        browser.counts(".node", 4);
        browser.counts(node(fetch + 700) + ".holding", 1);
        browser.sees(".node.folded", "1,200 × test");
        browser.click(".node.folded");
        browser.sees("dialog .rows", "segfault");
        browser.click("dialog [data-tone=ready]");
        browser.counts("dialog li", 50);
        site.inspect("fold");
        browser.click("dialog .small");
        browser.counts("dialog li", 100);
        browser.click("dialog li a");
        browser.sees(".panel h2", "test[0]");

        site.open("batches?name=matrix");
        browser.counts(".timeline li", 3);
        browser.sees(".timeline [data-fold] .id", "×1,200");
        site.inspect("matrix");
    }
}
