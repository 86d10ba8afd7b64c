package io.kanban.cli.command;

import io.kanban.cli.command.task.CreateCommandTest;
import io.kanban.cli.command.task.OperatorCommandsTest;
import io.kanban.cli.command.view.LogsCommandTest;
import io.kanban.cli.command.view.SummaryCommandsTest;
import io.kanban.cli.command.view.ViewCommandsTest;
import io.kanban.cli.command.work.WorkCommandsTest;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import io.kanban.cli.testing.Shell;
import java.io.IOException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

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
    class LookOnServer extends ViewCommandsTest {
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

    @Nested
    class SpellingTheUrl extends CommandTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }

        @Test
        void aWorkerIsKnownHoweverItSpellsItsBoard() throws IOException {
            long id = kanban("create", "--review", "--", "true").id();
            Shell worker = shell.with("KANBAN_TASK", Long.toString(id))
                    .with("KANBAN_TOKEN", new Dispatching(board).start("").token())
                    .with("KANBAN_RUN_MARK", "mark");
            String spelled = board.location().replace("postgresql://", "postgres://");
            worker.run("complete", id, "--force", "--board", spelled).fails(4, "its own task");
            worker.run("complete", "--board", spelled).ok();

            String other = route().newLocation(folder);
            kanban("init", "--board", other).ok();
            worker.run("show", "--board", other).fails(2, "no task was named");
        }

        @Test
        void aUserWithAnAtSignIsShownWhole() {
            kanban("where", "--board", "postgresql://127.0.0.1:1/db?user=me@corp")
                    .prints("postgresql://127.0.0.1:1/db?user=me%40corp");
        }
    }
}
