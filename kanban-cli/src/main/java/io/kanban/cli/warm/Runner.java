package io.kanban.cli.warm;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.cli.Cli;
import io.kanban.cli.framework.BoardChoice;
import io.kanban.cli.framework.BoardSource;
import io.kanban.cli.framework.Invocation;
import io.kanban.format.time.Zone;
import io.kanban.internal.process.Processes;
import io.kanban.internal.text.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs requests on the dispatcher's open board, and declines those that would behave differently there. */
final class Runner {
    private static final String PATIENCE = "KANBAN_BUSY_TIMEOUT";
    private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);
    private static final Duration MARGIN = Duration.ofSeconds(15);
    /** bash reads a socket one byte at a time, so for more output than this it is quicker to start a JVM. */
    private static final int MOST_READ_BYTES = 256 << 10;

    private final Board board;
    private final String patience;
    private final @Nullable String zone;

    /** {@code environment} is the one that the board was opened with. */
    Runner(Board board, Map<String, String> environment) {
        this.board = board;
        this.zone = environment.get("TZ");
        this.patience = environment.getOrDefault(PATIENCE, "");
    }

    /** How long a launcher should wait for an answer before it gives the outcome up as unknown. */
    Duration answerLimit() {
        return (patience.isBlank() ? DEFAULT_PATIENCE : Durations.parse(PATIENCE, patience)).plus(MARGIN);
    }

    byte[] answer(Request request) {
        if (!request.isShort() || !patience.equals(request.environment().getOrDefault(PATIENCE, ""))) {
            return Answer.declined();
        }
        // Any other TZ may name a file, and closing one of the board's would drop this process's locks on it.
        String callersZone = request.environment().get("TZ");
        if (!Objects.equals(callersZone, zone) && (callersZone == null || !Zone.isName(callersZone))) {
            return Answer.declined();
        }
        Path directory;
        try {
            // Resolve links, as a JVM started in that directory would.
            directory = Path.of(request.directory()).toRealPath();
        } catch (IOException | InvalidPathException unreachable) {
            return Answer.declined();
        }
        Answer answer = new Answer();
        LentBoard lent = new LentBoard(Processes.userName(request.environment()));
        int exit = Cli.run(new Invocation(
                request.arguments(),
                request.environment(),
                directory,
                InputStream.nullInputStream(),
                answer.stream(1),
                answer.stream(2),
                request.terminal(),
                lent));
        boolean quickerCold = answer.size() > MOST_READ_BYTES && request.onlyReads();
        return lent.refused || quickerCold ? Answer.declined() : answer.exit(exit);
    }

    /**
     * Lends the dispatcher's board. A command that wants another board is stopped here, before it has changed anything.
     */
    private final class LentBoard implements BoardSource {
        private final String caller;
        private boolean refused;

        LentBoard(String caller) {
            this.caller = caller;
        }

        @Override
        public Board obtain(BoardChoice choice, BoardOpener opener, boolean create) {
            if (choice.names(board.location())) {
                return board.actingAs(caller);
            }
            refused = true;
            throw new IllegalStateException("this dispatcher serves another board");
        }

        @Override
        public void release(Board lent) {
            // It stays open for the dispatcher.
        }
    }
}
