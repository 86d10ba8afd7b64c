package io.kanban.cli.command.dispatch;

import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.cli.framework.CommandContext;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.process.LockStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The dispatcher lock of the chosen board on this host. */
record LockFile(Path stateDirectory) {
    private static final long POLL_MILLIS = 50;

    /** Does not open a file board, so that it works on one that is damaged or unreadable. */
    static LockFile of(CommandContext call) {
        Optional<Path> directory = call.choice().directory();
        if (directory.isPresent() && !isAbsent(directory.get())) {
            return new LockFile(directory.get());
        }
        try {
            return of(call.board());
        } catch (BoardDamagedException damaged) {
            return new LockFile(directory.orElseThrow(() -> damaged));
        }
    }

    static LockFile of(Board board) {
        return new LockFile(BoardInternals.of(board).boardLocation().stateDirectory());
    }

    /** Throws if this board's lock can never be taken, before anything is opened, changed or waited for. */
    static void requireUsable(CommandContext call) {
        call.choice()
                .directory()
                .filter(directory -> !isAbsent(directory))
                .ifPresent(directory -> new LockFile(directory).usableStatus());
    }

    /** Whether there is certainly no board, in a place where one could be made. */
    private static boolean isAbsent(Path directory) {
        Path nearest = directory;
        while (Files.notExists(nearest) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        return Files.notExists(directory.resolve("board.db")) && Files.isWritable(nearest);
    }

    Path path() {
        return boardLocation().dispatcherLock();
    }

    LockStatus status() {
        return DispatcherLock.status(path());
    }

    /** Free or held. */
    LockStatus usableStatus() {
        LockStatus status = status();
        if (status.state() == LockStatus.State.UNUSABLE) {
            throw status.refusal();
        }
        return status;
    }

    Optional<DispatcherLock> tryAcquire(String role) {
        return DispatcherLock.tryAcquire(path(), role);
    }

    List<LiveAttempts.LiveAttempt> liveAttempts() throws IOException {
        return LiveAttempts.in(boardLocation().runState());
    }

    /** Calls {@code look} repeatedly until it returns a value. Empty if the limit passes first; null means no limit. */
    static <T> Optional<T> poll(@Nullable Duration limit, Look<T> look) throws IOException, InterruptedException {
        long began = MonotonicClock.now();
        Optional<T> found = look.look();
        while (found.isEmpty() && (limit == null || MonotonicClock.now() - began < limit.toMillis())) {
            Thread.sleep(POLL_MILLIS);
            found = look.look();
        }
        return found;
    }

    interface Look<T> {
        Optional<T> look() throws IOException;
    }

    private BoardLocation boardLocation() {
        return new BoardLocation(stateDirectory.toString(), stateDirectory, BoardLocation.ONLY_HOST, false, null);
    }
}
