package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.it.Sandbox;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ServeIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void termEndsAStreamInGoodOrder() throws Exception {
        sandbox.kanban("init").ok();
        Served served = Served.start(sandbox, "--port", "0");
        HttpRequest stream = HttpRequest.newBuilder(URI.create(served.url() + "/api/v1/events/stream"))
                .header("Authorization", "Bearer " + served.token())
                .build();
        try (InputStream events = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(stream, HttpResponse.BodyHandlers.ofInputStream())
                .body()) {
            assertEquals("", served.process().signal("TERM").finish().expect(0).err());
            // A connection that was merely dropped would throw here.
            assertEquals(
                    "retry: 1000\nid: 0\n\n",
                    new String(events.readAllBytes(), StandardCharsets.UTF_8).replace(":\n\n", ""));
        }
    }
}
