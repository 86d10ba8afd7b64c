package io.kanban.web;

import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import org.junit.jupiter.api.Nested;

/** The HTTP API again, on PostgreSQL. */
class PostgresApiTest {
    @Nested
    class OverviewApiOnServer extends OverviewApiTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class TaskApiOnServer extends TaskApiTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class WorkerApiOnServer extends WorkerApiTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class PageDataOnServer extends PageDataTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class MonitoringOnServer extends MonitoringTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class LargeBatchOnServer extends LargeBatchTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }
}
