package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.ConflictException;
import io.kanban.TaskStatus;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.process.LockStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LockTenureTest extends DispatcherTestBase {
    @Test
    void aSecondDispatcherIsRefusedByTheFirstsName() {
        Dispatcher first = start();
        ConflictException refusal = assertThrows(ConflictException.class, this::start);
        assertContains(refusal.getMessage(), "pid " + ProcessHandle.current().pid());
        first.close();
        assertEquals(
                LockStatus.State.FREE,
                DispatcherLock.status(boardLocation().dispatcherLock()).state());
        assertEquals(List.of(), board.stats().dispatchers());
    }

    @Test
    void theStatusIsKeptUpWhereNoNewFileCanBeMade() throws IOException {
        Path draft = boardLocation()
                .stateDirectory()
                .resolve("dispatcher.status." + ProcessHandle.current().pid() + ".tmp");
        Files.createDirectories(draft.resolve("in the way"));
        add(shell(UNTIL_RELEASED));
        start();
        eventually()
                .until(() -> DispatcherStatus.read(
                                boardLocation().stateDirectory(),
                                DispatcherLock.status(boardLocation().dispatcherLock()))
                        .filter(status -> status.running() == 1)
                        .isPresent());
    }

    @Test
    void aRemovedLockIsTakenAgain() throws IOException {
        start();
        Files.delete(boardLocation().dispatcherLock());
        eventually()
                .until(() ->
                        DispatcherLock.status(boardLocation().dispatcherLock()).isHeld());
        awaitAnotherTask();
    }

    @Test
    void nothingIsClaimedWhileAnotherHoldsTheReplacement() throws IOException {
        long running = add(shell(UNTIL_RELEASED));
        Dispatcher dispatcher = start();
        awaitWorker(running);
        Path replacement = folder.resolve("replacement");
        DispatcherLock usurper = DispatcherLock.acquire(replacement, "lock-run");
        long waiting;
        try (usurper) {
            Files.move(replacement, boardLocation().dispatcherLock(), StandardCopyOption.ATOMIC_MOVE);
            eventually().until(() -> dispatcher.problem().orElse("").contains("was replaced"));
            waiting = add(shell("true"));
            assertFalse(dispatcher.awaitIdle(Duration.ofMillis(300)));
            assertEquals(TaskStatus.READY, task(waiting).status());
            release();
        }
        awaitStatus(waiting, TaskStatus.DONE);
        awaitStatus(running, TaskStatus.DONE);
        assertEquals(List.of("completed"), outcomes(running));
    }

    @Test
    void aStateDirectoryThatCannotTakeLogsCostsNoAttempt() throws IOException {
        Files.delete(boardLocation().logs());
        Files.writeString(boardLocation().logs(), "in the way");
        long id = add(shell("true"));
        Dispatcher dispatcher = start();
        eventually().until(() -> dispatcher.problem().orElse("").contains("logs"));
        assertEquals(List.of(), outcomes(id));
        Files.delete(boardLocation().logs());
        awaitStatus(id, TaskStatus.DONE);
        eventually().until(() -> dispatcher.problem().isEmpty());
    }
}
