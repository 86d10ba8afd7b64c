package io.kanban.internal.store.sqlite;

import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.Migration;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.DetectedDamage;
import io.kanban.internal.store.sqlite.files.FileWakeups;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import io.kanban.internal.store.sqlite.files.WalSupport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** The {@link Store} of a file board, which is a directory with a SQLite database in it. */
public final class SqliteStore implements Store {
    private final OpenSettings settings;
    private final BoardLocation boardLocation;
    private final Duration patience;
    private final OpenFiles open;
    private final ConnectionFactory connections;
    private final FileWakeups wakeups;
    private final TransactionWriter writer;
    private final GroupCommit groupCommit;

    /** One for the open store and one for each call in progress. Whichever ends last lets go of the files. */
    private final AtomicInteger uses = new AtomicInteger(1);

    private final AtomicBoolean closed = new AtomicBoolean();

    private SqliteStore(BoardFiles files, OpenSettings settings, WalSupport host) {
        this.settings = settings;
        this.boardLocation = files.boardLocation();
        this.patience = settings.patience();
        this.open = OpenFiles.join(files);
        this.connections = new ConnectionFactory(open, settings, host);
        this.wakeups = new FileWakeups(open.files().wakeSignal(), "Linux".equals(System.getProperty("os.name")));
        this.writer = new TransactionWriter(connections, open, wakeups);
        this.groupCommit = new GroupCommit(files, writer);
    }

    public static Store open(Path directory, OpenSettings settings) {
        return open(directory, settings, WalSupport.current());
    }

    static SqliteStore open(Path directory, OpenSettings settings, WalSupport host) {
        BoardFiles files = new BoardFiles(directory);
        if (settings.create()) {
            new BoardCreator(files, settings, host).createIfMissing();
        }
        files.requireBoard();
        SqliteStore store = new SqliteStore(files, settings, host);
        try {
            store.connections.verify(new Deadline(settings.patience()));
            if (settings.create()) {
                new BoardCreator(files, settings, host).completeIfUnmarked();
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
            BoardConnection connection = connections.take(false, deadline);
            try {
                return read(connection, body);
            } catch (RuntimeException failure) {
                throw open.explain(failure, deadline);
            } finally {
                open.giveBack(connection, false);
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

    /** It goes past group commit, and queues for the write lock like a writer of another process. */
    @Override
    public <T> T migrate(Function<Migration, T> body) {
        beginCall();
        try {
            List<T> result = new ArrayList<>();
            writer.transact(
                    new Deadline(patience),
                    transaction ->
                            result.add(transaction.run(same -> body.apply(new SqliteMigration(open.files(), same)))));
            return result.get(0);
        } finally {
            endCall();
        }
    }

    @Override
    public OpenSettings settings() {
        return settings;
    }

    @Override
    public BoardLocation boardLocation() {
        return boardLocation;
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

    private <T> T read(BoardConnection connection, Function<Transaction, T> body) {
        open.refuseIfQuarantined();
        // Otherwise a process that only reads would follow a deleted file for ever.
        String displaced = open.guard().displacedDatabase();
        if (displaced != null) {
            throw new DetectedDamage(displaced);
        }
        try {
            connection.transactions().beginRead();
            T result = connections.transaction(connection).run(body);
            connection.transactions().rollback();
            return result;
        } catch (RuntimeException | Error failure) {
            connection.transactions().abandon(failure);
            throw failure;
        }
    }

    private void beginCall() {
        int count;
        do {
            count = uses.get();
            if (count == 0 || closed.get()) {
                throw SqliteErrors.closed();
            }
        } while (!uses.compareAndSet(count, count + 1));
    }

    private void endCall() {
        if (uses.decrementAndGet() == 0) {
            open.leave();
        }
    }
}
