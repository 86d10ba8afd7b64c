package io.kanban.cli.command.hook;

import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;

class PostgresHookCommandsTest extends HookCommandsTest {
    @Override
    protected Route route() {
        return new PostgresRoute();
    }
}
