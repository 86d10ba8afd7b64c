package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class ServeCommandTest extends CommandTest {
    private Path tokenFile() {
        return Path.of(board.location(), "serve.token");
    }

    @Test
    void printsAnAddressThatOpensThePageAndKeepsItsTokenPrivate() throws Exception {
        URI address;
        try (Running server = shell.start("serve", "--port", 0)) {
            server.awaitOut("\n");
            address = URI.create(server.out().strip());
            assertEquals(
                    200,
                    ServedTest.CLIENT
                            .send(HttpRequest.newBuilder(address).build(), BodyHandlers.discarding())
                            .statusCode());
            kanban("serve", "--port", address.getPort()).fails(4, "in use", "--port");
        }
        assertEquals("127.0.0.1", address.getHost());
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(tokenFile())));
        try (Running again = shell.start("serve", "--port", 0, "--json")) {
            again.awaitOut("\n");
            assertEquals(address.getQuery(), "token=" + Tree.parse(again.out()).text("token"));
        }
    }

    @Test
    void takesItsTokenFromTheVariable() {
        try (Running server =
                shell.with("KANBAN_SERVE_TOKEN", "0123456789abcdef").start("serve", "--port", 0)) {
            server.awaitOut("token=0123456789abcdef");
        }
        assertFalse(Files.exists(tokenFile()));
    }

    @Test
    void refusesWhatItCannotUse() throws IOException {
        kanban("serve", "--port", 70_000).fails(2, "--port");
        kanban("serve", "--host", "localhost:80").fails(2, "no scheme or port");
        kanban("serve", "--allow-host", "https://board.example").fails(2, "--allow-host");
        shell.with("KANBAN_SERVE_TOKEN", "short").run("serve").fails(2, "KANBAN_SERVE_TOKEN");
        Files.writeString(tokenFile(), "");
        kanban("serve", "--port", 0).fails(7, "serve.token", "Delete it");
    }
}
