package io.kanban.dispatch;

import java.util.Map;

/** A worker is given the same on a host without Python. */
class ShellKeeperStartTest extends WorkerStartTest {
    @Override
    Dispatcher.Builder dispatcher() {
        return withShellKeeper(super.dispatcher(), true);
    }

    @Override
    Map<String, String> keeperChoice() {
        return Map.of("KANBAN_SHELL_KEEPER", "1");
    }
}
