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
    class BacklogOnServer extends BacklogTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class PipelineOnServer extends PipelineTest {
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
        /** This is no test here, because a board on a server has no database file to link to. */
        @Override
        void anAttachmentThatIsALinkToTheLiveDatabaseIsNotOpened() {}

        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }
}
