package io.kanban.cli.testing;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.cli.framework.BoardSource;
import io.kanban.testing.MovableClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new board, named by {@code KANBAN_BOARD}, and a shell in an empty folder. */
public abstract class CommandTest {
    protected final MovableClock clock = new MovableClock();

    @TempDir
    protected Path folder;

    protected Shell shell;

    /** The same board through the library, to arrange and to check. */
    protected Board board;

    private Route route;

    /** Override this to run the tests on another back end, or by another way in. */
    protected Route route() {
        return Route.FILE;
    }

    /** The board's time. Override this with null for the real one, as a test with a dispatcher needs. */
    protected Clock boardClock() {
        return clock;
    }

    @BeforeEach
    protected final void createBoard() throws IOException {
        folder = folder.toRealPath();
        route = route();
        String location = route.newLocation(folder);
        shell = Shell.in(folder)
                .with("KANBAN_BOARD", location)
                .withBoards((choice, opener, create) -> BoardSource.OPENING.obtain(choice, onClock(opener), create))
                .withRunner(route::run);
        route.environment(folder).forEach((name, value) -> shell = shell.with(name, value));
        board = onClock(Kanban.at(location).environment(shell.environment())).openOrCreate();
        route.opened(board);
    }

    @AfterEach
    protected final void closeBoard() {
        try {
            route.close();
        } finally {
            if (board != null) {
                board.close();
            }
        }
    }

    protected Result kanban(Object... arguments) {
        return shell.run(arguments);
    }

    private BoardOpener onClock(BoardOpener opener) {
        return boardClock() == null ? opener : opener.clock(boardClock());
    }
}
