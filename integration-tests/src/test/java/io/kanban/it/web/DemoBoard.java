package io.kanban.it.web;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.testing.MovableClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** An invented hour in the life of a small web shop, ending now. */
final class DemoBoard {
    private final MovableClock clock = new MovableClock();
    private final Board board;

    private DemoBoard(Path directory) {
        clock.advance(Duration.between(clock.instant(), Instant.now().minusSeconds(4_100)));
        board = Kanban.at(directory).clock(clock).actor("planner").openOrCreate();
    }

    static void fill(Path directory) {
        DemoBoard demo = new DemoBoard(directory);
        try (demo.board) {
            demo.report();
            demo.ideas();
            demo.catalogue();
            demo.release();
            demo.agents();
        }
    }

    /** A pipeline that takes about ten minutes, and fails near its end. */
    private void report() {
        long orders = step("Fetch orders");
        long stock = step("Fetch stock levels");
        long visits = step("Fetch visits");
        long clean = step("Remove test orders", orders);
        long join = step("Join orders with visits", clean, visits);
        long forecast = step("Forecast demand", clean, stock);
        long charts = step("Draw the charts", join);
        long load = step("Load the warehouse", join, forecast);
        step("Email the report", charts, load);
        together(Map.of(stock, 40, orders, 95, visits, 70));
        together(Map.of(clean, 50));
        together(Map.of(forecast, 130, join, 210));
        together(Map.of(charts, 45));
        for (int attempt = 0; attempt < 2; attempt++) {
            ClaimRef claim = claim(load, "data-1");
            pass(70);
            board.claims().fail(claim, "Table sales has no column region");
            pass(15);
        }
    }

    private long step(String title, long... parents) {
        return add("data", title, task -> {
            task.batch("sales-report-41").maxAttempts(2);
            Arrays.stream(parents).forEach(task::after);
        });
    }

    /** Starts the tasks at once, and completes each after its seconds. */
    private void together(Map<Long, Integer> seconds) {
        Map<Integer, ClaimRef> byEnd = new TreeMap<>();
        seconds.forEach((id, length) -> byEnd.put(length, claim(id, "data-1")));
        Instant start = clock.instant();
        byEnd.forEach((length, claim) -> {
            clock.advance(Duration.between(clock.instant(), start.plusSeconds(length)));
            board.claims().complete(claim, null);
        });
    }

    private void ideas() {
        add(
                "product",
                "Let shoppers save a basket for later",
                task -> task.triage(true).label("checkout"));
        add(
                "product",
                "Try AVIF for product photos",
                task -> task.triage(true).label("images").label("speed"));
        pass(200);
        add("product", "Gift cards", task -> task.triage(true));
        add(
                "product",
                "Email shoppers when a size is back in stock",
                task -> task.triage(true).label("email"));
        add(
                "product",
                "Dark mode for the order tracker",
                task -> task.triage(true).label("design"));
    }

    private void catalogue() {
        for (String range : List.of("boots", "coats", "hats", "scarves", "gloves", "bags", "socks", "belts")) {
            for (String work : List.of("Resize photos of ", "Write alt text for ", "Reindex ")) {
                long id = add("media", work + range, task -> task.batch("winter"));
                pass(20 + id * 37 % 90);
                finish(id, "media-1", null);
            }
        }
        long feed = add(
                "data",
                "Sync stock with the warehouse",
                task -> task.maxAttempts(2).backoff(Duration.ZERO));
        for (int attempt = 0; attempt < 2; attempt++) {
            ClaimRef claim = claim(feed, "data-1");
            pass(30);
            board.claims().fail(claim, "The stock feed answered 503");
        }
    }

    private void release() {
        Function<NewTask.Builder, NewTask.Builder> release =
                task -> task.batch("v2.4").label("release");
        long build = add("ci", "Build version 2.4", task -> task.batch("v2.4").label("release"));
        long unit = add("ci", "Run the unit tests", task -> release.apply(task).after(build));
        long browsers = add(
                "ci",
                "Test checkout in three browsers",
                task -> release.apply(task).key("browsers").after(build));
        long migrate = add(
                "ops",
                "Rehearse the orders migration",
                task -> release.apply(task).after(build).priority(2));
        long staging = add(
                "ops",
                "Deploy to staging",
                task -> release.apply(task).after(unit).after(browsers).after(migrate));
        long notes = add(
                "agents",
                "Draft the release notes",
                task -> release.apply(task).after(build).review(true));
        long ship = add(
                "ops",
                "Deploy to production",
                task -> release.apply(task).after(staging).after(notes).priority(5));
        add("ops", "Remove the preview sites", task -> task.batch("v2.4").afterAny(ship));
        add(
                "data",
                "Send the weekly sales report",
                task -> task.label("email").notBefore(clock.instant().plusSeconds(11_000)));
        finish(build, "ci-1", null);
        pass(240);
        finish(unit, "ci-1", null);
        finish(notes, "writer", "14 changes, 2 of them breaking");
        pass(600);
    }

    private void agents() {
        long vat = add(
                "agents",
                "Round VAT per line, not per order",
                task -> task.label("bug").label("checkout"));
        board.claims().block(claim(vat, "coder-2"), "Should past invoices be corrected too?");
        long sizes = add(
                "agents",
                "Add a size guide to product pages",
                task -> task.review(true).label("design"));
        add(
                "agents",
                "Fix double charge on a slow network",
                task -> task.label("bug").label("checkout").priority(3));
        add("media", "Crop the spring lookbook", task -> task.label("images"));
        pass(180);
        add("agents", "Translate the returns page into Dutch", task -> task.label("content"));
        add("data", "Rebuild search suggestions", task -> task.label("speed"));
        add("media", "Compress the home page video", task -> task.label("speed"));
        add("data", "Archive orders older than two years", task -> task.priority(-1));
        finish(sizes, "coder-1", "6 files changed; tests pass");
        long cache = add("agents", "Cache shipping rates", task -> task.label("speed"));
        clock.advance(Duration.between(clock.instant(), Instant.now().minusSeconds(260)));
        claim(cache, "coder-1");
        pass(170);
        claim(board.tasks().get("v2.4/browsers").id(), "ci-2");
    }

    private long add(String lane, String title, Consumer<NewTask.Builder> settings) {
        NewTask.Builder task = NewTask.titled(title).lane(lane);
        settings.accept(task);
        return board.tasks().create(task.build()).id();
    }

    private ClaimRef claim(long id, String worker) {
        return board.claims()
                .claimTask(
                        id,
                        ClaimRequest.builder()
                                .worker(worker)
                                .lease(Duration.ofDays(1))
                                .build())
                .ref();
    }

    private void finish(long id, String worker, String result) {
        ClaimRef claim = claim(id, worker);
        pass(12);
        board.claims().complete(claim, result);
    }

    private void pass(long seconds) {
        clock.advance(Duration.ofSeconds(seconds));
    }
}
