package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.NewSchedule;
import io.kanban.NewTask;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs axe-core's rules for WCAG 2.1 A and AA over each view and the shared dialogs, on a board with something in each. */
class AccessibilityIT extends PageTestBase {
    private final List<String> faults = new ArrayList<>();

    @Override
    String newLocation() {
        DemoBoard.fill(sandbox.board());
        return sandbox.board().toString();
    }

    @Test
    void everyViewCanBeUsedWithAssistiveTechnology() {
        board.schedules()
                .set(
                        "nightly",
                        NewSchedule.cron("0 2 * * *")
                                .task(NewTask.titled("t").build())
                                .build());
        board.hooks().set("alerts", hook -> hook.on("failed").toLane("alerts"));
        long id = create(NewTask.titled("t").label("docs").after(1).body("Text"));
        board.tasks().comment(id, "A comment");

        for (String route : List.of(
                "inbox",
                "batches",
                "batches?name=winter",
                "graph",
                "triggers",
                "triggers?schedule=nightly",
                "triggers?hook=alerts",
                "health",
                "board",
                "board?task=" + id)) {
            browser.go(route);
            check(route);
        }
        checkDialog("#edit");
        checkDialog("#move");
        checkDialog("[data-move=cancel]");
        browser.go("board?lane=" + lane);
        browser.type(card(id), "x");
        check("a selection");
        browser.drop("main", "plan.csv", "title\nBuild\n");
        browser.counts(".planned", 1);
        check("an import");

        assertEquals("", String.join("\n", faults));
    }

    private void checkDialog(String button) {
        browser.click(button);
        browser.counts("dialog[open]", 1);
        check(button);
        browser.click("dialog [aria-label=Close]");
    }

    private void check(String screen) {
        browser.accessibilityFaults().forEach(fault -> faults.add(screen + ": " + fault));
        browser.drawIfAsked(screen);
    }
}
