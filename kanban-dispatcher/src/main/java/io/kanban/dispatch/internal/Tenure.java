package io.kanban.dispatch.internal;

import io.kanban.BoardUnusableException;
import io.kanban.dispatch.internal.support.Complaints;
import io.kanban.internal.process.DispatcherLock;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A dispatcher's hold on its lock, which it takes again if the file is removed or replaced. */
final class Tenure implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);

    private final Path path;
    private final Complaints complaints = new Complaints(LOG);
    private volatile DispatcherLock lock;

    enum Hold {
        KEPT,
        /** Lost and taken again; another dispatcher may have come and gone between. */
        REGAINED,
        /** Nobody can take it. */
        LOST,
        USURPED
    }

    Tenure(Path path, DispatcherLock lock) {
        this.path = path;
        this.lock = lock;
    }

    Hold check() {
        if (lock.isIntact()) {
            complaints.clear("holding the dispatcher lock again");
            return Hold.KEPT;
        }
        try {
            Optional<DispatcherLock> again = DispatcherLock.tryAcquire(path, DispatcherLock.DISPATCHER);
            if (again.isEmpty()) {
                complaints.raise(path + " was replaced, and "
                        + DispatcherLock.status(path).holder() + " holds the new lock; standing by");
                return Hold.USURPED;
            }
            complaints.raise(path + " was removed or replaced");
            lock.close();
            lock = again.get();
            return Hold.REGAINED;
        } catch (BoardUnusableException unusable) {
            complaints.raise(unusable.getMessage() + "; claiming nothing");
            return Hold.LOST;
        }
    }

    boolean isHeld() {
        return lock.isIntact();
    }

    Optional<String> problem() {
        return complaints.problem();
    }

    @Override
    public void close() {
        lock.close();
    }
}
