package io.kanban.cli.command.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** {@code status}, {@code why} and {@code stats}, which also feeds the web page, agree on a dispatcher's health. */
class HealthViewsTest extends CommandTest {
    private BoardLocation boardLocation() {
        return BoardInternals.of(board).boardLocation();
    }

    private void writeStatus(Duration silence, String problem) throws IOException {
        long lastPass = MonotonicClock.now() - silence.toMillis();
        DispatcherStatus status = new DispatcherStatus(
                "instance",
                ProcessHandle.current().pid(),
                false,
                2,
                0,
                List.of(),
                null,
                Instant.now(),
                lastPass,
                problem);
        DispatcherStatus.file(boardLocation().stateDirectory()).write(status.fields(), false);
    }

    private void assertAllSay(long id, String problem) {
        kanban("status", "--check").exits(1).prints(problem);
        kanban("stats").ok().prints(problem);
        kanban("why", id).prints("unhealthy", problem);
    }

    @Test
    void whatItCannotWriteToTheBoardShowsEverywhere() throws IOException {
        long id = kanban("create", "--", "true").id();
        new Dispatching(board).announce();
        DispatcherLock lock = DispatcherLock.acquire(boardLocation().dispatcherLock(), DispatcherLock.DISPATCHER);
        try (lock) {
            writeStatus(Duration.ZERO, "the disk is full");
            assertAllSay(id, "the disk is full");
            writeStatus(Duration.ofSeconds(46), null);
            assertAllSay(id, "no pass for");
        }
    }

    @Test
    void aDispatcherThatIsKnownOnlyByItsRowHasTheSameLimit() {
        new Dispatching(board).announce();
        clock.advance(Duration.ofSeconds(45));
        assertEquals(Optional.empty(), board.stats().dispatchers().get(0).problem());
        clock.advance(Duration.ofSeconds(1));
        kanban("stats").ok().prints("no pass for 46s");
    }

    @Test
    void aCopyOfABoardDoesNotCountTheOriginalsDispatcher() throws IOException {
        new Dispatching(board).announce();
        writeStatus(Duration.ZERO, null);
        kanban("status").ok().prints("no dispatcher is running");
        kanban("stats").ok().prints("No dispatcher is running");
    }
}
