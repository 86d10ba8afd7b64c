package io.kanban.cli.warm;

import io.kanban.cli.commands.CreateCommandTest;
import io.kanban.cli.commands.LookCommandsTest;
import io.kanban.cli.commands.OperatorCommandsTest;
import io.kanban.cli.commands.SummaryCommandsTest;
import io.kanban.cli.commands.WorkCommandsTest;
import io.kanban.cli.testing.Route;
import org.junit.jupiter.api.Nested;

/** The command tests again, through the launcher script and the warm path. */
class WarmCommandsTest {
    @Nested
    class Create extends CreateCommandTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }

    @Nested
    class Work extends WorkCommandsTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }

    @Nested
    class Look extends LookCommandsTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }

    @Nested
    class Operator extends OperatorCommandsTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }

    @Nested
    class Summary extends SummaryCommandsTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }
}
