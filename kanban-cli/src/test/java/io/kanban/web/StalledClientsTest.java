package io.kanban.web;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.NewTask;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Clients that stop half way through a body leave the server to the others. */
class StalledClientsTest extends ServedTest {
    private final List<Socket> stalled = new ArrayList<>();

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : stalled) {
            socket.close();
        }
    }

    private void stall(int count, int length) throws IOException {
        for (int i = 0; i < count; i++) {
            stalled.add(
                    raw("PUT /api/v1/tasks/1/attachments/f", "localhost", "Content-Length: " + length + "\r\n\r\nx"));
        }
    }

    private long answered() throws IOException {
        long count = 0;
        for (Socket socket : stalled) {
            count += socket.getInputStream().available() > 0 ? 1 : 0;
        }
        return count;
    }

    @Test
    void smallBodiesHoldNoThread() throws IOException {
        create("target");
        stall(1_200, 2);
        send(anonymous("/healthz")).is(200);
        post("claims", "{}").is(200);
        assertEquals(0, answered(), "the others were served without waiting for these to time out");

        stalled.get(0).getOutputStream().write('y');
        assertEquals(200, statusOf(stalled.get(0)));
        assertEquals("xy", new String(board.tasks().attachmentContent(1, "f"), StandardCharsets.UTF_8));
    }

    @Test
    void aLargeAnswerThatIsNotReadCountsAsATransfer() throws IOException {
        for (int i = 0; i < 20; i++) {
            create(NewTask.titled("large").body("x".repeat(1 << 20)));
        }
        Socket reader = raw("GET /api/v1/tasks", "localhost", "\r\n");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> reader.getInputStream().available() > 0);
        stall(500, 1 << 20);
        await().atMost(Duration.ofSeconds(25)).until(() -> answered() == 1);
        stalled.add(reader);

        get("tasks/1").refuses(503, "too_many_transfers");
        get("stats").is(200);
        post("claims", "{}").is(200);

        reader.close();
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> get("tasks/1").is(200));
    }

    @Test
    void largeBodiesBeyondTheLimitAreToldToTryLater() throws IOException {
        create("target");
        stall(800, 1 << 20);
        await().atMost(Duration.ofMinutes(1)).until(() -> answered() >= 300);
        send(anonymous("/healthz")).is(200);
        post("claims", "{}").is(200);
        get("tasks/1/attachments/f").refuses(503, "too_many_transfers");
        assertEquals(300, answered());

        hangUp();
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .untilAsserted(() -> send("PUT", "tasks/1/attachments/f", "x".repeat(1 << 20))
                        .is(200));
    }
}
