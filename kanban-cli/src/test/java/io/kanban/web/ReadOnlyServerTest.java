package io.kanban.web;

import static org.awaitility.Awaitility.await;

import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The board has a role of its own, so that the common server can turn read-only for it alone. */
class ReadOnlyServerTest extends ServedTest {
    private static final String ROLE = "demoted";

    @Override
    protected Route route() {
        return new Route() {
            private final Route common = new PostgresRoute();

            @Override
            public String newLocation(Path folder) {
                PostgresCluster cluster = PostgresCluster.shared();
                cluster.query("CREATE ROLE " + ROLE + " LOGIN SUPERUSER PASSWORD '" + cluster.password() + "'");
                return common.newLocation(folder).replace(PostgresCluster.USER + "@", ROLE + "@");
            }

            @Override
            public Map<String, String> environment(Path folder) {
                return common.environment(folder);
            }
        };
    }

    @Test
    void aBoardThatTakesNoWritesIsUnhealthyUntilItDoesAgain() {
        long id = create("before");
        setReadOnly(true);
        get("tasks/" + id).is(200);
        send(anonymous("/healthz")).is(503);
        setReadOnly(false);
        create("after");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> send(anonymous("/healthz")).is(200));
    }

    private static void setReadOnly(boolean readOnly) {
        PostgresCluster.shared().query("ALTER ROLE " + ROLE + " SET default_transaction_read_only = " + readOnly);
        PostgresCluster.shared()
                .query("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = '" + ROLE + "'");
    }
}
