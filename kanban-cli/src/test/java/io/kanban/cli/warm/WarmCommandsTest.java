package io.kanban.cli.warm;

import io.kanban.cli.command.flow.FlowCommandsTest;
import io.kanban.cli.command.task.CreateCommandTest;
import io.kanban.cli.command.task.FilterCommandsTest;
import io.kanban.cli.command.task.OperatorCommandsTest;
import io.kanban.cli.command.transfer.ImportTest;
import io.kanban.cli.command.view.LogsCommandTest;
import io.kanban.cli.command.view.SummaryCommandsTest;
import io.kanban.cli.command.view.ViewCommandsTest;
import io.kanban.cli.command.work.WorkCommandsTest;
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
    class Look extends ViewCommandsTest {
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

    @Nested
    class Flow extends FlowCommandsTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }

    @Nested
    class Filter extends FilterCommandsTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }

    @Nested
    class Logs extends LogsCommandTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }

    @Nested
    class Import extends ImportTest {
        @Override
        protected Route route() {
            return new WarmRoute();
        }
    }
}
