package io.kanban.cli.testing;

import io.kanban.Board;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Plays the dispatcher's part on a board, with no process behind the runs. */
public record Dispatching(Board board) {
    /** Claims the next task that has a command, and gives the run this log. */
    public Attempt start(String log) throws IOException {
        Attempt attempt = supervision().pass(List.of(), slots(1)).claimed().get(0);
        Files.createDirectories(logOf(attempt).getParent());
        Files.writeString(logOf(attempt), log);
        return attempt;
    }

    public void end(Attempt attempt, int exitCode) {
        end(AttemptEnd.exited(attempt.run().id(), exitCode));
    }

    public void end(AttemptEnd end) {
        supervision().pass(List.of(end), slots(0));
    }

    public void announce() {
        supervision().announce(slots(2), BoardInternals.of(board).now(), null);
    }

    public Path logOf(Attempt attempt) {
        return BoardInternals.of(board)
                .boardLocation()
                .logFile(attempt.task().id(), attempt.run().number());
    }

    private Supervision supervision() {
        return BoardInternals.of(board).supervision();
    }

    private static DispatchRequest slots(int slots) {
        return new DispatchRequest(List.of(), null, slots, Set.of());
    }
}
