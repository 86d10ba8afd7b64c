package io.kanban.it.library;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.it.Background;
import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import io.kanban.testing.PostgresCluster;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs {@code examples/orders}, as Maven has packaged it, against a real server. */
class OrdersIT {
    private static final int ORDERS = 12;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final HttpClient http = HttpClient.newHttpClient();
    private final PostgresCluster cluster = PostgresCluster.shared();
    private final String schema = cluster.newSchema();

    @Test
    void twoInstancesFulfilEveryOrderOnceThroughAKill() {
        cluster.query("CREATE SCHEMA " + schema);
        Background first = service().start();
        int firstPort = port(first);
        Background second = service().start();
        int secondPort = port(second);

        assertEquals(
                409,
                post(firstPort, "/orders?customer=greedy&items=5000").join().statusCode());
        List<String> orders = IntStream.range(0, ORDERS)
                .mapToObj(n -> post(firstPort, "/orders?customer=c" + n % 2 + "&items=1"))
                .toList()
                .stream()
                .map(answer -> answer.join().body())
                .toList();
        eventually("SELECT count(*) FROM board.flow_steps", ORDERS);
        first.kill();
        orders.forEach(id -> assertEquals(
                200,
                post(secondPort, "/orders/" + id + "/shipped?parcel=P" + id)
                        .join()
                        .statusCode()));
        assertEquals(
                404, post(secondPort, "/orders/999/shipped?parcel=P").join().statusCode());
        eventually("SELECT count(*) FROM board.tasks WHERE status = 'done'", 3 * ORDERS);

        assertEquals(ORDERS, number("SELECT count(*) FROM app.orders"));
        assertEquals(ORDERS, number("SELECT sum(requests) FROM app.charges"));
        assertEquals(2 * ORDERS, number("SELECT count(*) FROM app.mails"));
        assertEquals(2 * ORDERS, number("SELECT count(DISTINCT subject) FROM app.mails WHERE recipient <> 'greedy'"));
        assertEquals(5, number("""
                SELECT max(within) FROM (SELECT count(*) OVER (ORDER BY started_at RANGE 999 PRECEDING) AS within
                    FROM board.runs WHERE lane = 'mail') windows"""));
        assertEquals(0, number("""
                SELECT count(*) FROM board.runs one JOIN board.runs other USING (resources)
                WHERE one.id < other.id AND one.started_at < other.ended_at AND other.started_at < one.ended_at"""));

        query("UPDATE app.mails SET sent_at = sent_at - interval '100 days' WHERE subject LIKE 'Parcel%'");
        try (Board board = Kanban.at(cluster.url(schema + "_board"))
                .environment(Map.of("HOME", sandbox.home().toString()))
                .open()) {
            board.schedules().fire("forget-old-mails");
        }
        eventually("SELECT count(*) FROM app.mails", ORDERS);
        assertTrue(send(request(secondPort, "/actuator/health")).join().body().contains("\"kanban\":{"));
    }

    /** This version of Boot pins a sqlite-jdbc that has the WAL-reset bug. */
    @Test
    void aFileBoardOnBootsOwnSqliteIsRefusedInOneLine() {
        Result refused = service()
                .with("--kanban.board=board", "--spring.sql.init.mode=never", "--spring.main.web-application-type=none")
                .run()
                .expect(1);

        assertTrue(refused.out().contains("set the build property sqlite-jdbc.version to 3."), refused::toString);
    }

    private Command service() {
        return sandbox.program(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + sandbox.home(),
                "-jar",
                Checkout.root().resolve("examples/orders/target/orders.jar").toString(),
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.datasource.url=" + cluster.jdbcUrl() + "&currentSchema=" + schema,
                "--kanban.schema=" + schema + "_board");
    }

    private static int port(Background service) {
        Pattern started = Pattern.compile("started on port (\\d+)");
        Matcher found = await().atMost(Command.PATIENCE)
                .failFast(() -> assertTrue(service.isAlive(), service::out))
                .until(() -> started.matcher(service.out()), Matcher::find);
        return Integer.parseInt(found.group(1));
    }

    private CompletableFuture<HttpResponse<String>> post(int port, String path) {
        return send(request(port, path).POST(HttpRequest.BodyPublishers.noBody()));
    }

    private static HttpRequest.Builder request(int port, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    private CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private void eventually(String sql, long expected) {
        await().atMost(Command.PATIENCE).untilAsserted(() -> assertEquals(expected, number(sql), sql));
    }

    private long number(String sql) {
        return Long.parseLong(query(sql).get(0));
    }

    private List<String> query(String sql) {
        return cluster.query(sql.replace("board.", schema + "_board.").replace("app.", schema + "."));
    }
}
