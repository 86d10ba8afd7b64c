package io.kanban.dispatch;

/** Logs are whole on a host without Python too. */
class ShellKeeperLogTest extends WholeLogTest {
    @Override
    Dispatcher.Builder dispatcher() {
        return withShellKeeper(super.dispatcher(), true);
    }
}
