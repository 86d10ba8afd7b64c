package io.kanban.cli.commands;

import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import org.junit.jupiter.api.Nested;

/** The commands' tests again, on PostgreSQL. */
class PostgresCommandsTest {
    @Nested
    class CreateOnServer extends CreateCommandTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class WorkOnServer extends WorkCommandsTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class OperatorOnServer extends OperatorCommandsTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class LookOnServer extends LookCommandsTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class SummaryOnServer extends SummaryCommandsTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class LogsOnServer extends LogsCommandTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }
}
