package io.kanban.cli.warm;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.PosixLocks;
import io.kanban.internal.spi.Attempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A process that keeps its board open must keep its locks too, whichever of its files has become a link. */
class LinksToTheDatabaseTest extends CommandTest {
    private static final String REFUSAL = "one of the board's own files";

    private Path home;

    @BeforeEach
    void holdLocks() throws IOException {
        home = Path.of(board.location());
        board.tasks().create(NewTask.builder().shell("work").maxAttempts(1).build());
        theLocksAreHeld();
    }

    @AfterEach
    void theLocksAreHeld() throws IOException {
        assertTrue(PosixLocks.areHeldOn(home.resolve("board.db")), "the locks on board.db");
    }

    private void link(Path name) throws IOException {
        Files.deleteIfExists(name);
        Files.createSymbolicLink(name, home.resolve("board.db"));
    }

    @Test
    void aLog() throws IOException {
        Dispatching dispatcher = new Dispatching(board);
        Attempt attempt = dispatcher.start("");
        dispatcher.end(attempt, 1);
        link(dispatcher.logOf(attempt));
        kanban("logs", 1).says(REFUSAL);
        kanban("report").prints(REFUSAL);
    }

    @Test
    void theServersToken() throws IOException {
        link(home.resolve("serve.token"));
        kanban("serve", "--port", 0).says(REFUSAL);
    }

    @Test
    void theEndpoint() throws IOException {
        link(home.resolve("dispatcher.endpoint"));
        new Endpoint(home).withdraw();
    }
}
