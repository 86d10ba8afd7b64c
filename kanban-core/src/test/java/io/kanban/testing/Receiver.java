package io.kanban.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/** A server on loopback that takes a hook's posts, and answers as the test tells it to. */
public final class Receiver implements AutoCloseable {
    /** It is in the URL's path and query, so it must never be seen anywhere else. */
    public static final String PRIVATE = "Pr1vateW0rd";

    private static final int HANG = 0;
    private static final int HANG_UP = -1;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Post> posts = new ConcurrentLinkedQueue<>();
    private final HttpServer server;
    private volatile Answer answer = new Answer(204, Map.of());

    /** One request. The names of its headers are in lower case. */
    public record Post(String target, Map<String, List<String>> headers, String body) {
        public String id() {
            return headers.get("webhook-id").get(0);
        }
    }

    private record Answer(int status, Map<String, String> headers) {}

    public Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        server.setExecutor(threads);
        server.createContext("/", this::take);
        server.start();
    }

    public String origin() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public String url() {
        return origin() + "/services/" + PRIVATE + "?key=" + PRIVATE;
    }

    public void answer(int status) {
        answer(status, Map.of());
    }

    public void answer(int status, Map<String, String> headers) {
        answer = new Answer(status, headers);
    }

    /** Reads each post, and never answers it. */
    public void hang() {
        answer(HANG);
    }

    /** Reads each post, and closes its connection. */
    public void hangUp() {
        answer(HANG_UP);
    }

    public List<Post> posts() {
        return List.copyOf(posts);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void take(HttpExchange exchange) throws IOException {
        Answer chosen = answer;
        String target = exchange.getRequestURI().toString();
        posts.add(new Post(
                target,
                exchange.getRequestHeaders().entrySet().stream()
                        .collect(Collectors.toMap(
                                header -> header.getKey().toLowerCase(Locale.ROOT), Map.Entry::getValue)),
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
        if (chosen.status() == HANG) {
            return;
        }
        try (exchange) {
            if (chosen.status() == HANG_UP) {
                return;
            }
            chosen.headers().forEach(exchange.getResponseHeaders()::add);
            // Real servers' error pages repeat the path.
            byte[] page = ("Cannot POST " + target).getBytes(StandardCharsets.UTF_8);
            boolean success = chosen.status() < 300;
            exchange.sendResponseHeaders(chosen.status(), success ? -1 : page.length);
            if (!success) {
                exchange.getResponseBody().write(page);
            }
        }
    }
}
