package io.kanban.dispatch.internal;

import io.kanban.BoardUnusableException;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.spi.BoardLocation;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks that the dispatcher still holds its lock, and takes it again if the lock file was removed or replaced. It also
 * notices when the whole directory has gone.
 */
final class LockOwnership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LockOwnership.class);

    /** Long enough for a script to move one board away and another into its place. */
    private static final long MISSING_MILLIS = 3_000;

    private final BoardLocation boardLocation;
    private final Path path;
    private final ProblemLog problems = new ProblemLog(LOG);
    private volatile DispatcherLock lock;
    private volatile @Nullable Path movedTo;
    private long missingSince = MonotonicClock.NEVER;

    enum Hold {
        KEPT,
        /** The lock was lost and taken again. Another dispatcher may have run in between. */
        REGAINED,
        /** The lock was lost, and its file is unusable. */
        LOST,
        /** The lock file was replaced, and another process holds the new one. */
        TAKEN_OVER,
        /** There is no board at its path, but one may be about to come. */
        MISSING,
        /** There has been no board at its path for too long. */
        GONE
    }

    LockOwnership(BoardLocation boardLocation, DispatcherLock lock) {
        this.boardLocation = boardLocation;
        this.path = boardLocation.dispatcherLock();
        this.lock = lock;
    }

    Hold check() {
        if (boardLocation.isMissing()) {
            return missing();
        }
        missingSince = MonotonicClock.NEVER;
        movedTo = null;
        if (lock.isIntact()) {
            problems.clear("holding the dispatcher lock again");
            return Hold.KEPT;
        }
        try {
            Optional<DispatcherLock> again = DispatcherLock.tryAcquire(path, DispatcherLock.DISPATCHER);
            if (again.isEmpty()) {
                problems.raise(path + " was replaced, and "
                        + DispatcherLock.status(path).holder() + " holds the new lock; standing by");
                return Hold.TAKEN_OVER;
            }
            problems.raise(path + " was removed or replaced");
            lock.close();
            lock = again.get();
            return Hold.REGAINED;
        } catch (BoardUnusableException unusable) {
            problems.raise(unusable.getMessage() + "; claiming nothing");
            return Hold.LOST;
        }
    }

    /** Does not try to take the lock again, since that would create a file in a directory that is being removed. */
    private Hold missing() {
        long now = MonotonicClock.now();
        missingSince = Math.min(missingSince, now);
        movedTo =
                lock.isIntact() ? null : lock.currentPath().map(Path::getParent).orElse(null);
        problems.raise(goneError().getMessage() + "; the dispatcher is ending");
        return now - missingSince < MISSING_MILLIS ? Hold.MISSING : Hold.GONE;
    }

    boolean isHeld() {
        return lock.isIntact();
    }

    /** The state directory's new place, while it is missing from the old one. */
    Optional<Path> movedTo() {
        return Optional.ofNullable(movedTo);
    }

    /** The error that ends a dispatcher whose directory is gone. */
    BoardUnusableException goneError() {
        String subject = (boardLocation.spansHosts() ? "the state directory " : "the board at ")
                + boardLocation.stateDirectory();
        Path target = movedTo;
        return target != null
                ? new BoardUnusableException(
                        "board_moved", subject + " was moved to " + target, "Start a dispatcher there.")
                : new BoardUnusableException(
                        "board_gone",
                        subject + " was removed",
                        boardLocation.spansHosts()
                                ? "Start the dispatcher again."
                                : "`git clean -x` does that. Make a new board with `kanban init`, or `kanban restore` a backup.");
    }

    Optional<String> problem() {
        return problems.problem();
    }

    @Override
    public void close() {
        lock.close();
    }
}
