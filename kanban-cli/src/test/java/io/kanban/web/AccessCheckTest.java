package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class AccessCheckTest extends ServedTest {
    @Test
    void everyRouteButHealthNeedsTheToken() {
        create("private");
        for (Route route : server.routes()) {
            String path = route.path().replaceAll("\\{\\w+}", "1");
            int expected = path.equals("/healthz") ? 200 : 401;
            send(anonymous(path).method(route.method(), BodyPublishers.noBody()))
                    .is(expected);
            send(anonymous(path)
                            .method(route.method(), BodyPublishers.noBody())
                            .header("Authorization", "Bearer " + TOKEN + "x"))
                    .is(expected);
        }
        assertEquals("Bearer", send(anonymous("/no/such/path")).is(401).header("WWW-Authenticate"));
        send(anonymous("tasks?token=" + TOKEN)).is(401);
        assertEquals(1, board.events().latestId());
    }

    @Test
    void theCookieOpensThePageAndNoData() {
        send(anonymous("/?token=wrong")).is(401);
        String cookie = send(anonymous("/?token=" + TOKEN)).is(200).header("Set-Cookie");
        String pair = cookie.substring(0, cookie.indexOf(';'));

        assertTrue(cookie.contains("HttpOnly") && !cookie.contains(TOKEN), cookie);
        send(anonymous("/").header("Cookie", pair)).is(200);
        assertTrue(send(anonymous("/assets/app.js").header("Cookie", pair))
                .is(200)
                .header("Content-Type")
                .startsWith("text/javascript"));
        send(anonymous("/assets/..%2Fopenapi.json").header("Cookie", pair)).is(404);
        for (String data : List.of("tasks", "/page/overview", "/metrics")) {
            send(anonymous(data).header("Cookie", pair)).is(401);
        }
        send(anonymous("tasks").header("Authorization", "Bearer " + pair.substring(pair.indexOf('=') + 1)))
                .is(401);
    }

    @Test
    void answersOnlyToItsOwnNames() throws IOException {
        for (String host : List.of("localhost:9", "127.0.0.1", "[::1]:80", "Board.Example:443")) {
            assertEquals(200, statusOf(raw("GET /api/v1/stats", host, "\r\n")), host);
        }
        for (String host : List.of("other.example", "127.0.0.1.example", "localhost.example:80", "192.0.2.1")) {
            assertEquals(403, statusOf(raw("GET /api/v1/stats", host, "\r\n")), host);
        }
        ListenAddress everywhere = ListenAddress.of("0.0.0.0", 0, List.of());
        assertTrue(everywhere.answersTo("192.0.2.1:7411"));
        assertFalse(everywhere.answersTo("other.example:7411"));
    }

    @Test
    void refusesPagesFromOtherOrigins() {
        Function<String, Reply> from = origin ->
                send(request("tasks").header("Origin", origin).POST(BodyPublishers.ofString("{\"title\":\"t\"}")));

        for (String origin : List.of("https://other.example", "http://127.0.0.1:1", "null", "not a url")) {
            from.apply(origin).refuses(403, "foreign_origin");
        }
        assertEquals(0, board.events().latestId());
        from.apply("http://127.0.0.1:" + server.port()).is(201);
        assertNull(from.apply("https://board.example").is(201).header("Access-Control-Allow-Origin"));
    }

    @Test
    void everyAnswerCarriesTheStrictPolicy() {
        for (Reply reply : List.of(
                get("/"),
                get("stats"),
                get("tasks/9"),
                send(anonymous("stats")),
                send(anonymous("/").header("Accept", "text/html")))) {
            String policy = reply.header("Content-Security-Policy");
            assertTrue(policy.startsWith("default-src 'none'") && !policy.contains("unsafe"), policy);
            assertEquals("nosniff", reply.header("X-Content-Type-Options"));
        }
    }

    @Test
    void boundsBodiesWhetherOrNotTheyDeclareALength() throws IOException {
        create("t");
        byte[] tooMuch = new byte[(8 << 20) + 1];

        send(request("tasks").POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(tooMuch))))
                .refuses(413, "8 MiB");
        String declared = "Content-Length: " + ((25 << 20) + 1) + "\r\nExpect: 100-continue\r\n\r\n";
        assertEquals(413, statusOf(raw("PUT /api/v1/tasks/1/attachments/big", "localhost", declared)));
        assertEquals(List.of(), board.tasks().attachments(1));
    }

    @Test
    void unknownRoutesAndMethodsGetJsonErrors() {
        get("nothing").refuses(404, "no_route");
        get("tasks/a%00b").refuses(400, "bad_request");
        send(request("stats").header("Long", "x".repeat(20_000))).refuses(431, "bad_request");
        send("HEAD", "tasks/9", "").is(404);
        Reply reply = send("DELETE", "tasks", "");
        reply.refuses(405, "wrong_method");
        assertTrue(reply.header("Allow").contains("POST"));
    }
}
