package io.kanban.it.guide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpServer;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NightlyPipelineGuideIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aNightFailsAlertsIsRepairedAndEarlierOnesAreFilledIn() throws IOException {
        List<String> alerts = new CopyOnWriteArrayList<>();
        HttpServer chat = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        chat.createContext("/", exchange -> {
            alerts.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        chat.start();
        Result result;
        try {
            result = Guide.script(sandbox, "nightly-pipeline.md")
                    .env("CHAT_WEBHOOK", "http://127.0.0.1:" + chat.getAddress().getPort() + "/room")
                    .start()
                    .closeInput()
                    .finish(Duration.ofMinutes(5))
                    .expect(0);
        } finally {
            chat.stop(0);
        }

        assertTrue(result.lines().containsAll(List.of("7", "12")), result::toString);
        assertTrue(result.out().contains("shop/sales.csv"), result::toString);
        assertTrue(
                alerts.stream().anyMatch(alert -> alert.contains("batch-failed") && alert.contains("nightly@")),
                alerts::toString);
        for (String night : List.of("2026-03-02", "2026-03-03")) {
            assertEquals(
                    "12",
                    Files.readString(sandbox.dir().resolve("reports/" + night + ".txt"))
                            .strip());
        }
    }
}
