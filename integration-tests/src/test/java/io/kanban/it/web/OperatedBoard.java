package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import io.kanban.testing.PostgresCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.openqa.selenium.Keys;

/** A board with a dispatcher and a server, and a browser whose user is in Tokyo. */
final class OperatedBoard implements AutoCloseable {
    final Sandbox sandbox = new Sandbox();
    Board board;
    Browser browser;
    private Served server;
    private boolean inspects;
    private final List<String> accessibilityFaults = new ArrayList<>();

    /** Closing ends whatever this has started, even if it throws. */
    void start(boolean onPostgres) {
        inspects = !onPostgres;
        String location = onPostgres
                ? PostgresCluster.shared().newBoardUrl()
                : sandbox.board().toString();
        String state = sandbox.home().resolve("state").toString();
        board = Kanban.at(location)
                .environment(Map.of("KANBAN_STATE_DIR", state))
                .openOrCreate();
        Function<String, Command> kanban =
                name -> sandbox.kanban(name).env("KANBAN_BOARD", location).env("KANBAN_STATE_DIR", state);
        Background unused = kanban.apply("dispatch").with("--workers", "4").start();
        server = Served.start(kanban.apply("serve").with("--port", "0"));
        browser = new Browser(sandbox.home());
        browser.moveTo("Asia/Tokyo");
        reload("batches");
        browser.sees(".empty", "No batches yet");
    }

    /** Goes there within the loaded page, with no dialog, message or pointer left from before. */
    void open(String route) {
        browser.tidy();
        browser.pointAt(".brand");
        browser.go(route);
    }

    void reload(String route) {
        browser.open(server.page(route));
        browser.counts("main[aria-busy=false]", 1);
    }

    void fill(String field, String text) {
        browser.type("dialog [name=" + field + "]", Keys.chord(Keys.CONTROL, "a"), text.isEmpty() ? Keys.DELETE : text);
    }

    void submit() {
        browser.click("dialog [type=submit]");
        browser.counts("dialog", 0);
    }

    void isRefused(String reason) {
        browser.click("dialog [type=submit]");
        browser.sees("dialog .error", reason);
    }

    /**
     * Checks the screen's accessibility, on a file board only, since the markup is the same on both databases.
     */
    void inspect(String name) {
        if (!inspects) {
            return;
        }
        browser.accessibilityFaults().forEach(fault -> accessibilityFaults.add(name + ": " + fault));
        browser.drawIfAsked(name);
    }

    void neitherSideComplained() {
        List<String> faults = List.copyOf(accessibilityFaults);
        accessibilityFaults.clear();
        assertEquals(List.of(), faults);
        assertEquals(List.of(), browser.errors());
        assertEquals(
                List.of(),
                server.process()
                        .err()
                        .lines()
                        .filter(line -> !line.contains("a delivery of hook"))
                        .toList());
    }

    @Override
    public void close() {
        try (sandbox) {
            Optional.ofNullable(browser).ifPresent(Browser::close);
            Optional.ofNullable(board).ifPresent(Board::close);
        }
    }
}
