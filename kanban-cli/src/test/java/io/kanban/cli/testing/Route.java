package io.kanban.cli.testing;

import io.kanban.Board;
import io.kanban.cli.Cli;
import io.kanban.cli.framework.Invocation;
import java.nio.file.Path;
import java.util.Map;

/**
 * Where a command test's board lives, and how a command line reaches it. One instance serves one test. To run a test
 * class another way, subclass it and override {@link CommandTest#route}.
 */
public interface Route extends AutoCloseable {
    /** A file board, opened anew by each command as a process would. */
    Route FILE = folder -> folder.resolve("board").toString();

    /** The location for a new board, which the test is about to create. {@code folder} is the test's own. */
    String newLocation(Path folder);

    /** Variables that every command needs, such as {@code KANBAN_STATE_DIR}. */
    default Map<String, String> environment(Path folder) {
        return Map.of();
    }

    /** Runs a command line. Its {@link Invocation#boards} opens the board on the test's clock. */
    default int run(Invocation invocation) {
        return Cli.run(invocation);
    }

    /** Told of the new board, which the test holds open on its clock until after {@link #close}. */
    default void opened(Board board) {}

    @Override
    default void close() {}
}
