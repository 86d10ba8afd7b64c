package io.kanban.it.web;

import io.kanban.it.Checkout;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Redraws {@code docs/images/board.png}. It runs only when named: {@code -Dit.test=Screenshot}. */
class Screenshot {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void drawsTheBoard() throws IOException {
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
            Path picture = Checkout.root().resolve("docs/images/board.png");
            Files.createDirectories(picture.getParent());
            Files.write(picture, browser.screenshot());
        }
    }
}
