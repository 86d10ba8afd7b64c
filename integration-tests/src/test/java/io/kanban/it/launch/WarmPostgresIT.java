package io.kanban.it.launch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who may use a dispatcher's connections to PostgreSQL. A command without Java succeeds only by the warm path. */
class WarmPostgresIT {
    private static final int NO_JAVA = 7;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final PostgresCluster server = PostgresCluster.shared();

    @Test
    void onlyACallerWithTheDispatchersLoginOrItsWorkerIsServed() throws IOException {
        String first = dispatched();
        String second = dispatched();

        assertEquals(
                "1",
                warm(first, "create", "--shell", "JAVA_HOME=/nowhere kanban step one -- echo stepped")
                        .ok()
                        .text());
        warm(first, "wait", "1").ok();
        assertEquals("stepped", warm(first, "logs", "1").ok().text());
        assertEquals(
                "1",
                warm(second, "create", "one", "--body-file", "-")
                        .stdin("text")
                        .ok()
                        .text());

        for (Command other : List.of(
                warm(first, "list").unset("PGPASSWORD"),
                warm(first, "list").env("PGPASSWORD", "wrong"),
                warm(first, "list").env("PGSSLMODE", "verify-full"),
                warm(first, "list").env("PGOPTIONS", "-c default_transaction_read_only=on"),
                warm(first, "list").env("KANBAN_STATE_DIR", "elsewhere"),
                warm(first.replace(PostgresCluster.USER + "@", "other@"), "list"),
                warm(server.urlWithoutPassword(server.newSchema()), "list"))) {
            other.run().expect(NO_JAVA);
        }

        Files.writeString(sandbox.home().resolve(".pg_service.conf"), "[changed]\n");
        warm(first, "list").run().expect(NO_JAVA);
    }

    private String dispatched() {
        String url = server.urlWithoutPassword(server.newSchema());
        kanban(url, "init").ok();
        kanban(url, "dispatch").start();
        await().atMost(Command.PATIENCE).until(() -> warm(url, "stats").run().exit() == 0);
        return url;
    }

    private Command kanban(String url, String... arguments) {
        return sandbox.kanban(arguments).env("KANBAN_BOARD", url).env("PGPASSWORD", server.password());
    }

    private Command warm(String url, String... arguments) {
        return kanban(url, arguments).env("JAVA_HOME", "/nowhere");
    }
}
