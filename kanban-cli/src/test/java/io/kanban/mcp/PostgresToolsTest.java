package io.kanban.mcp;

import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import org.junit.jupiter.api.Nested;

/** The tools again, on PostgreSQL. */
class PostgresToolsTest {
    @Nested
    class McpToolsOnServer extends McpToolsTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }
}
