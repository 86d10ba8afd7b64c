package io.kanban.web;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Tree;
import io.kanban.format.time.Zone;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Serves each test's board on loopback. Every answer that a test gets is checked against the OpenAPI description. */
abstract class ServedTest extends CommandTest {
    static final String TOKEN = "a-token-for-these-tests";
    static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    WebServer server;

    record Reply(HttpResponse<String> raw) {
        Reply is(int status) {
            assertEquals(status, raw.statusCode(), raw::body);
            return this;
        }

        Tree ok() {
            return is(200).json();
        }

        Tree json() {
            return Tree.parse(raw.body());
        }

        String header(String name) {
            return raw.headers().firstValue(name).orElse(null);
        }

        void refuses(int status, String words) {
            assertTrue(is(status).json().at("error").toString().contains(words), raw::body);
        }
    }

    @BeforeEach
    final void serve() throws IOException {
        ListenAddress address = ListenAddress.of("127.0.0.1", 0, List.of("board.example"));
        server = WebServer.start(board, address, AccessToken.fromVariable(TOKEN), folder, Zone.UTC);
    }

    @AfterEach
    final void stopServing() {
        server.close();
    }

    long create(String title) {
        return create(NewTask.titled(title));
    }

    long create(NewTask.Builder task) {
        return board.tasks().create(task.build()).id();
    }

    /** A path without a leading slash is taken from {@code /api/v1/}. */
    HttpRequest.Builder anonymous(String path) {
        String absolute = path.startsWith("/") ? path : "/api/v1/" + path;
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + absolute))
                .timeout(Duration.ofMinutes(2));
    }

    HttpRequest.Builder request(String path) {
        return anonymous(path).header("Authorization", "Bearer " + TOKEN);
    }

    Reply get(String path) {
        return send(request(path));
    }

    Reply post(String path, String json) {
        return send("POST", path, json);
    }

    Reply send(String method, String path, String json) {
        return later(method, path, json).join();
    }

    /** Single quotes in the JSON stand for double ones. */
    CompletableFuture<Reply> later(String method, String path, String json) {
        return later(request(path).method(method, BodyPublishers.ofString(json.replace('\'', '"'))));
    }

    Reply send(HttpRequest.Builder request) {
        return later(request).join();
    }

    private CompletableFuture<Reply> later(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString()).thenApply(response -> {
            Description.check(response);
            return new Reply(response);
        });
    }

    /** For what the JDK's client will not send: a Host of its own, or a request that is then abandoned. */
    Socket raw(String requestLine, String host, String rest) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        String text = requestLine + " HTTP/1.1\r\nHost: " + host + "\r\nAuthorization: Bearer " + TOKEN + "\r\n" + rest;
        socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    static int statusOf(Socket socket) throws IOException {
        try (socket) {
            return Integer.parseInt(
                    new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8).substring(9));
        }
    }

    void awaitWaiters(int count) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(() -> server.waiters().count() == count);
    }
}
