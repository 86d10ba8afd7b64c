package io.kanban.cli.web;

import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import org.junit.jupiter.api.Nested;

/** What depends on the back end's ordering and wake-ups, again on PostgreSQL. */
class PostgresWebTest {
    @Nested
    class PageOnServer extends PageDataTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class WorkersOnServer extends WorkerApiTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }
}
