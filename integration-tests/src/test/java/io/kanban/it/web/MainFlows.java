package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What must work in each browser and on each database. */
abstract class MainFlows extends PageTestBase {
    @Test
    void aTaskIsCreatedAndFollowedThroughARealDispatcher() {
        open("board", "");
        browser.click("#new-task");
        browser.type("[name=title]", "Greet");
        browser.type("[name=shell]", "printf 'hello\\033(B there\\n'");
        browser.click("[name=triage]");
        browser.click(SUBMIT);
        browser.counts("dialog", 0);
        browser.click(".card");
        browser.click("[data-move=promote]");
        browser.sees("dialog .code", "printf");
        browser.click(SUBMIT);
        browser.sees(".panel > header", "Ready");

        sandbox.kanban("dispatch", "--until-idle", "--lane", lane, "--board", location)
                .ok();
        browser.sees(".log", "hello there");
        browser.sees(".panel > header", "Done");
    }

    @Test
    void anEditShowsTheOtherTextBeforeItReplacesIt() {
        long id = create(NewTask.titled("old").body("old"));
        open("board", "&task=" + id);
        browser.click("#edit");
        browser.type("[name=after]", "nobody");
        board.tasks().edit(id, task -> task.title("their title").body("their text"));
        browser.click(SUBMIT);
        browser.sees("dialog .error", "nobody");

        browser.replace("[name=after]", "");
        browser.replace("[name=body]", "my text");
        browser.click(SUBMIT);
        browser.sees("dialog .error blockquote", "their text");
        assertEquals("their text", board.tasks().get(id).body().orElseThrow());
        browser.click(SUBMIT);
        browser.sees(".panel .prose", "my text");
        assertEquals("their title", board.tasks().get(id).title());
    }

    @Test
    void anAnswerGoesOnlyToTheQuestionThatWasShown() {
        long id = create(NewTask.titled("deploy"));
        board.claims().block(claim(id), "Which region? " + "It matters. ".repeat(50) + "The end.");
        open("inbox", "");
        browser.click("[data-move=unblock]");
        browser.sees("dialog blockquote", "The end.");
        browser.type("dialog textarea", "Yes");

        board.tasks().unblock(List.of(id), "North");
        board.claims().block(claim(id), "Drop the old tables?");
        browser.click(SUBMIT);
        browser.sees("dialog .error", "Nothing was done");
        browser.sees("dialog blockquote", "Drop the old tables?");
        assertEquals(TaskStatus.BLOCKED, status(id));

        browser.type("dialog textarea", ", do");
        browser.click(SUBMIT);
        browser.counts(".request", 0);
        assertEquals("Yes, do", board.tasks().comments(id).get(1).text());
    }

    @Test
    void theRowUnderThePointerStaysThere() {
        long early = create(NewTask.titled("early").review(true));
        long asking = create(NewTask.titled("asking"));
        long read = create(NewTask.titled("read").review(true));
        long next = create(NewTask.titled("next").after(read));
        board.claims().complete(claim(read), "What I did");
        open("inbox", "");
        browser.pointAt("[data-move=approve]");

        board.claims().complete(claim(early), "Unread");
        board.claims().block(claim(asking), "Why?");
        browser.sees(".group .count", "2");
        browser.clickInPlace();
        browser.sees("dialog h2", "Approve #" + read);
        browser.sees("dialog .affected", "#" + next);
        browser.click(SUBMIT);

        browser.counts("dialog", 0);
        browser.sees("main", "Unread");
        assertEquals(List.of(TaskStatus.REVIEW, TaskStatus.DONE), List.of(status(early), status(read)));
    }

    @Test
    void actsOnPickedCardsAndOnAllThatMatch() {
        long first = create(NewTask.titled("first"));
        long second = create(NewTask.titled("second"));
        long third = create(NewTask.titled("third"));
        board.tasks()
                .createAll(Collections.nCopies(
                        45, NewTask.titled("filler").lane(lane).build()));
        long outside = board.tasks().create(NewTask.titled("outside").build()).id();
        open("board", "");

        browser.type(card(first), "x");
        browser.click(card(second));
        browser.click(card(third));
        browser.click("[data-bulk=cancel]");
        browser.sees("dialog .affected", "third");
        claim(third);
        browser.click(SUBMIT);
        browser.sees(".toast", "Cancelled 2 tasks, and left 1");
        assertEquals(List.of(TaskStatus.CANCELLED, TaskStatus.RUNNING), List.of(status(second), status(third)));

        browser.sees("[data-status=cancelled] .count", "2");
        browser.click("#select-all");
        browser.sees(".bulk", "48 selected");
        browser.click("[data-bulk=edit]");
        browser.type("dialog [name=priority]", "7", Keys.ENTER);
        browser.sees(".toast", "Changed 47 tasks");
        assertEquals(
                47,
                board.tasks()
                        .list(TaskQuery.builder().lane(lane).build())
                        .filter(task -> task.priority() == 7)
                        .count());
        assertEquals(0, board.tasks().get(outside).priority());
    }

    @Test
    void aDroppedFileIsPreviewedAndThenImported() {
        open("board", "");
        browser.drop("main", "plan.csv", "title,lane,after\nBuild," + lane + ",nowhere\n");
        browser.sees(".import-preview .caution", "nowhere");
        browser.click(SUBMIT);
        browser.sees("dialog .error", "Nothing was imported");
        browser.click("dialog footer button");
        browser.counts("dialog", 0);

        browser.drop("main", "plan.csv", "key,title,lane,after\nb,<b>Build</b>," + lane + ",\ns,Ship," + lane + ",b\n");
        browser.sees(".import-preview", "2 new tasks");
        browser.sees(".planned", "<b>Build</b>");
        browser.type("dialog [name=env]", "A=1");
        browser.counts(".import-preview[aria-busy=false]", 1);
        assertTrue(board.tasks().find("b").isEmpty(), "the preview imported the file");
        browser.click(SUBMIT);

        browser.counts(".card", 2);
        Task ship = board.tasks().get("s");
        assertEquals(List.of(TaskStatus.TODO, Map.of("A", "1")), List.of(ship.status(), ship.env()));
    }
}
