package io.kanban.cli.warm;

import io.kanban.Board;
import io.kanban.cli.framework.BoardChoice;
import io.kanban.format.time.Zone;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.text.Durations;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides which requests run on the dispatcher's open board, and how many at once. It declines those that would behave
 * differently there.
 */
final class Runner {
    /** Each change to the board wakes every one of them. */
    static final int MOST_WAITING = 32;

    private static final int MOST_READING = 4;
    private static final String PATIENCE = "KANBAN_BUSY_TIMEOUT";
    private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);
    private static final Duration MARGIN = Duration.ofSeconds(15);
    private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(1);

    private final Board board;
    private final Map<String, String> environment;
    private final Duration answerLimit;
    private final @Nullable Login login;
    private final Semaphore reading;
    private final Semaphore writing;
    private final Semaphore waiting = new Semaphore(MOST_WAITING);

    /** {@code location} and {@code environment} are those that the board was opened with. */
    Runner(Board board, String location, Map<String, String> environment) {
        this.board = board;
        this.environment = environment;
        String patience = environment.getOrDefault(PATIENCE, "");
        answerLimit = (patience.isBlank() ? DEFAULT_PATIENCE : Durations.parse(PATIENCE, patience)).plus(MARGIN);
        BoardLocation where = BoardInternals.of(board).boardLocation();
        login = where.spansHosts() ? new Login(location, environment, where) : null;
        // On a server, half of the connections stay the dispatcher's. On a file, all writes share one.
        reading = new Semaphore(
                login == null
                        ? MOST_READING
                        : Math.max(1, BoardInternals.of(board).mostConnections() / 2),
                true);
        writing = login == null ? new Semaphore(WarmServer.MOST_CLIENTS) : reading;
    }

    /** How long a launcher should wait for an answer before it gives the outcome up as unknown. */
    Duration answerLimit() {
        return answerLimit;
    }

    void answer(Request request, Conversation conversation, Answer answer) throws IOException {
        Path directory = request.isServed() && hasSameSettings(request.environment()) ? directoryOf(request) : null;
        Semaphore turns = request.onlyReads() ? reading : writing;
        if (directory == null || !awaitTurn(turns)) {
            answer.end(Answer.Ending.DECLINED, "-");
            return;
        }
        new ServedCommand(this, request, conversation, answer, turns).run(directory);
    }

    /** The dispatcher's board, if the caller would get the same by opening the one that it chose. */
    @Nullable
    Board boardFor(BoardChoice choice, Request request) {
        boolean same = login == null
                ? choice.names(board.location())
                : login.isSameAs(choice.location(), request.environment());
        return same ? board : null;
    }

    Semaphore waiting() {
        return waiting;
    }

    private boolean hasSameSettings(Map<String, String> callers) {
        // Any other TZ may name a file, and closing one of the board's would drop this process's locks on it.
        String zone = callers.get("TZ");
        return isSame(PATIENCE, callers)
                && isSame("TZDIR", callers)
                && (Objects.equals(zone, environment.get("TZ")) || (zone != null && Zone.isName(zone)));
    }

    private boolean isSame(String variable, Map<String, String> callers) {
        return environment.getOrDefault(variable, "").equals(callers.getOrDefault(variable, ""));
    }

    private static @Nullable Path directoryOf(Request request) {
        try {
            // Resolve links, as a JVM started in that directory would.
            return Path.of(request.directory()).toRealPath();
        } catch (IOException | InvalidPathException unreachable) {
            return null;
        }
    }

    private static boolean awaitTurn(Semaphore turns) {
        try {
            return turns.tryAcquire(WAIT_FOR_TURN.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
