package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.it.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;

/** One server and one browser serve every test of a class, since both are slow to start. Each test has its own lane. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PageTestBase {
    static final String SUBMIT = "dialog[open] [type=submit]";

    final Sandbox sandbox = new Sandbox();
    Browser browser;
    Board board;
    Served server;
    String lane;
    String location;

    Browser newBrowser() {
        return new Browser(sandbox.home());
    }

    String newLocation() {
        return sandbox.board().toString();
    }

    @BeforeAll
    void start() {
        browser = newBrowser();
        location = newLocation();
        board = Kanban.at(location)
                .environment(Map.of("HOME", sandbox.home().toString()))
                .openOrCreate();
        server = Served.start(sandbox, "--port", "0", "--board", location);
        browser.open(server.page("board"));
    }

    @AfterAll
    void stop() {
        try (sandbox) {
            Optional.ofNullable(browser).ifPresent(Browser::close);
            Optional.ofNullable(board).ifPresent(Board::close);
        }
    }

    @BeforeEach
    void nameLane(TestInfo test) {
        lane = test.getTestMethod().orElseThrow().getName();
    }

    @AfterEach
    void thePageHadNoError() {
        browser.tidy();
        assertEquals(List.of(), browser.errors());
    }

    long create(NewTask.Builder task) {
        return board.tasks().create(task.lane(lane).build()).id();
    }

    ClaimRef claim(long id) {
        return board.claims().claimTask(id, ClaimRequest.any()).ref();
    }

    TaskStatus status(long id) {
        return board.tasks().get(id).status();
    }

    /** Goes there within the loaded page, with the pointer on nothing. */
    void open(String view, String more) {
        browser.pointAt(".brand");
        browser.go(view + "?lane=" + lane + more);
        browser.sees(".connection", "Live");
    }

    static String card(long id) {
        return ".card[data-id='" + id + "']";
    }

    void seesIn(String status, long id) {
        browser.counts(".column[data-status=" + status + "] " + card(id) + ":not([data-gone])", 1);
    }
}
