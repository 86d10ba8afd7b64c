package io.kanban.cli.command.transfer;

import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import org.junit.jupiter.api.Nested;

/** Import and export again, on PostgreSQL. */
class PostgresTransferTest {
    @Nested
    class ImportOnServer extends ImportTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class ExportOnServer extends ExportTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class HermesOnServer extends HermesTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }
}
