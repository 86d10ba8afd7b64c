package io.kanban.internal.store.sqlite;

import io.kanban.internal.spi.Site;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A board in a directory. */
public final class SqliteStore implements Store {
    private final Site site;
    private final Duration patience;
    private final OpenFiles open;
    private final Connections connections;
    private final FileWakeups wakeups;
    private final GroupCommit groupCommit;

    /** One for the open store and one for each call in progress. Whichever ends last lets go of the files. */
    private final AtomicInteger uses = new AtomicInteger(1);

    private final AtomicBoolean closed = new AtomicBoolean();

    private SqliteStore(BoardFiles files, OpenSettings settings, Host host) {
        this.site = files.site();
        this.patience = settings.patience();
        this.open = OpenFiles.join(files);
        this.connections = new Connections(open, settings, host);
        this.wakeups = new FileWakeups(open.files().wakeSignal(), "Linux".equals(System.getProperty("os.name")));
        this.groupCommit = new GroupCommit(files, new Writer(connections, open, wakeups));
    }

    public static Store open(Path directory, OpenSettings settings) {
        return open(directory, settings, Host.current());
    }

    static SqliteStore open(Path directory, OpenSettings settings, Host host) {
        BoardFiles files = new BoardFiles(directory);
        if (settings.create()) {
            new Creation(files, settings, host).createIfMissing();
        }
        files.requireBoard();
        SqliteStore store = new SqliteStore(files, settings, host);
        try {
            store.connections.verify(new Deadline(settings.patience()));
            if (settings.create()) {
                new Creation(files, settings, host).completeIfUnmarked();
            }
            return store;
        } catch (RuntimeException failure) {
            store.close();
            throw failure;
        }
    }

    @Override
    public <T> T read(Function<Transaction, T> body) {
        beginCall();
        try {
            Deadline deadline = new Deadline(patience);
            Link link = connections.take(false, deadline);
            try {
                return read(link, body);
            } catch (RuntimeException failure) {
                throw open.explain(failure, deadline);
            } finally {
                open.giveBack(link, false);
            }
        } finally {
            endCall();
        }
    }

    @Override
    public <T> T write(Function<Transaction, T> body) {
        beginCall();
        try {
            return groupCommit.write(body, new Deadline(patience));
        } finally {
            endCall();
        }
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public Wakeups wakeups() {
        return wakeups;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            connections.close();
            wakeups.close();
            endCall();
        }
    }

    int waitingWrites() {
        return groupCommit.waitingWrites();
    }

    private <T> T read(Link link, Function<Transaction, T> body) {
        open.refuseIfQuarantined();
        // Otherwise a process that only reads would follow a deleted file for ever.
        String displaced = open.guard().displacedDatabase();
        if (displaced != null) {
            throw new Damage(displaced);
        }
        try {
            link.transactions().beginRead();
            T result = connections.transaction(link).run(body);
            link.transactions().rollback();
            return result;
        } catch (RuntimeException | Error failure) {
            link.transactions().abandon(failure);
            throw failure;
        }
    }

    private void beginCall() {
        int count;
        do {
            count = uses.get();
            if (count == 0 || closed.get()) {
                throw Failures.closed();
            }
        } while (!uses.compareAndSet(count, count + 1));
    }

    private void endCall() {
        if (uses.decrementAndGet() == 0) {
            open.leave();
        }
    }
}
