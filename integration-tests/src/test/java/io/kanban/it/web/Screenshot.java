package io.kanban.it.web;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.it.Checkout;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Redraws the pictures in {@code docs/images}. It runs only when named: {@code -Dit.test=Screenshot}. */
class Screenshot {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void drawsTheBoardABatchAndAReview() throws IOException {
        Path directory = sandbox.dir().resolve("storefront");
        DemoBoard.fill(directory);
        Served server = Served.start(sandbox, "--port", "0", "--board", directory.toString());
        sandbox.kanban("dispatch", "--workers", "4", "--board", directory.toString())
                .start();
        try (Browser browser = new Browser(sandbox.home())) {
            browser.resize(1440, 820, 1.5);
            browser.open(server.page("board"));
            browser.sees(".dispatchers", "4 workers");
            browser.sees(".connection", "Live");
            save(browser, "board");

            browser.resize(1200, 720, 1.5);
            browser.go("batches?name=sales-report-41");
            save(browser, "batch");

            long id = createWork(directory);
            browser.go("inbox?q=%23" + id);
            browser.click("[data-review]");
            browser.click("[data-path='shop/export.py'] [data-after='7']");
            browser.press("This leaves out the last page.");
            browser.resize(1200, 820, 1.5);
            browser.script("document.querySelectorAll('main, .sheet').forEach((each) => each.scrollTo(0, 0))");
            save(browser, "review");
        }
    }

    /** A task whose command stands in for an agent. */
    private long createWork(Path directory) {
        Path repository = sandbox.write("shop/shop/export.py", """
                from shop.orders import all_orders


                def export(out):
                    orders = all_orders()
                    out.write(orders)
                """).getParent().getParent();
        Path changed = sandbox.write("export.py", """
                from shop.orders import all_orders


                def export(out, size=500):
                    orders = all_orders()
                    # A page at a time, so that no request takes long.
                    for start in range(0, len(orders) - size, size):
                        out.write(orders[start:start + size])
                """);
        sandbox.shell(
                        "git init -q -b main . && git add . && git -c user.name=t -c user.email=t@example.org commit -qm first")
                .in(repository)
                .ok();
        try (Board board = Kanban.open(directory)) {
            return board.tasks()
                    .create(NewTask.titled("Export orders a page at a time")
                            .body("Large exports time out.")
                            .lane("agents")
                            .cwd(repository)
                            .workspace("worktree")
                            .commit(true)
                            .review(true)
                            .verify("wc -l shop/export.py")
                            .command(List.of("cp", changed.toString(), "shop/export.py"))
                            .build())
                    .id();
        }
    }

    private static void save(Browser browser, String name) throws IOException {
        Files.write(Checkout.root().resolve("docs/images/" + name + ".png"), browser.screenshot());
    }
}
