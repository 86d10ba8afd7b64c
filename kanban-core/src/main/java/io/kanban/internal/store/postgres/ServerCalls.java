package io.kanban.internal.store.postgres;

import io.kanban.KanbanException;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.text.Durations;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Runs work on a borrowed connection, and retries it after temporary failures until the busy timeout has passed. */
final class ServerCalls implements AutoCloseable {
    /** Even with a busy timeout of zero, a lost race or a stale connection gets this many tries. */
    private static final int LEAST_TRIES = 4;

    /** A constraint violation that repeats this often is a bug, not a race. */
    private static final int MOST_CLASHES = 100;

    private static final Duration LONGEST_READ = Duration.ofMinutes(15);

    private final ConnectionSource connections;
    private final ServerState state;
    private final String schema;
    private final String searchPath;
    private final Duration patience;
    private final Consumer<String> notices;
    private final AtomicBoolean outageReported = new AtomicBoolean();
    private final Duration idleLimit;
    private volatile boolean reached;
    private volatile boolean closed;

    ServerCalls(ConnectionSource connections, String schema, OpenSettings settings) {
        this.connections = connections;
        this.state = new ServerState(connections);
        this.schema = schema;
        this.searchPath = quotedSchema() + ", pg_temp";
        this.patience = new Deadline(settings.patience()).patience();
        this.notices = settings.notices();
        this.idleLimit = Duration.ofMillis(Math.max(3_000, Math.min(10_000, patience.toMillis() / 3)));
    }

    ServerState state() {
        return state;
    }

    String schema() {
        return schema;
    }

    String quotedSchema() {
        return '"' + schema.replace("\"", "\"\"") + '"';
    }

    String location() {
        return connections.location();
    }

    Deadline deadline() {
        return new Deadline(patience);
    }

    void beginRead(BorrowedConnection session, Deadline deadline, boolean mayBeStale) {
        session.beginRead(searchPath, Math.max(250, deadline.millisLeft()), mayBeStale);
    }

    /** Limits each wait for a lock, so that we can check in between whether its holder has frozen. */
    void beginWrite(BorrowedConnection session, Deadline deadline) {
        long idle = idleLimit.toMillis();
        session.beginWrite(searchPath, Math.max(250, Math.min(deadline.millisLeft(), idle + 1_000)), idle);
        if (connections.hasCustomName()) {
            FrozenClients.mark(session.sql());
        }
    }

    /** A write that may run twice, so that it needs no receipt. */
    <T> T repeatable(Function<StatementPipeline, T> work) {
        Deadline deadline = deadline();
        return retrying(deadline, () -> {
            try (BorrowedConnection session = session(false)) {
                beginWrite(session, deadline);
                T result = work.apply(session.sql());
                session.commit();
                return result;
            }
        });
    }

    /** Tries once to make a write that does not matter if it is lost. Returns whether it succeeded. */
    boolean tryOnce(Consumer<StatementPipeline> work) {
        try (BorrowedConnection session = session(idleLimit)) {
            beginWrite(session, new Deadline(Duration.ZERO));
            session.sql().later("SET LOCAL synchronous_commit = off");
            work.accept(session.sql());
            session.commit();
            return true;
        } catch (ServerFailure | KanbanException failed) {
            LoggerFactory.getLogger(ServerCalls.class).debug("an optional statement failed", failed);
            return false;
        }
    }

    /** @param longRead whether a statement may take as long as a check of the whole board */
    BorrowedConnection session(boolean longRead) {
        Duration usual = patience.plus(idleLimit).plus(idleLimit);
        return session(longRead ? usual.plus(LONGEST_READ) : usual);
    }

    <T> T retrying(Deadline deadline, Supplier<T> attempt) {
        boolean interrupted = false;
        int clashes = 0;
        try {
            for (int tries = 1; ; tries++) {
                interrupted |= Thread.interrupted();
                try {
                    T result = attempt.get();
                    outageReported.set(false);
                    return result;
                } catch (RuntimeException thrown) {
                    ServerFailure failure = ServerFailure.in(thrown);
                    if (failure == null) {
                        throw thrown;
                    }
                    if (failure.clashed() && ++clashes > MOST_CLASHES) {
                        throw new KanbanException(
                                "internal", "a write keeps clashing: " + failure.detail(), null, failure);
                    }
                    if (!(failure.error().getCause() instanceof InterruptedException)) {
                        prepareRetry(failure, tries, deadline);
                        interrupted |= pause(failure.lostConnection() ? 250 : 30, tries);
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        connections.close();
    }

    private void prepareRetry(ServerFailure failure, int tries, Deadline deadline) {
        if (closed) {
            throw PostgresErrors.closed();
        }
        boolean mistyped = !reached && failure.cause(UnknownHostException.class) != null;
        boolean cheap = failure.lostRace() || (failure.lostConnection() && !failure.is("08001"));
        if (!failure.mayPass() || mistyped || (deadline.passed() && !(cheap && tries < LEAST_TRIES))) {
            throw PostgresErrors.of(failure, location(), patience);
        }
        if (failure.waitedForLock()) {
            tryOnce(sql -> FrozenClients.disconnect(sql, idleLimit));
        } else if (failure.lostConnection()
                && patience.toMillis() - deadline.millisLeft() > 1_000
                && !outageReported.getAndSet(true)) {
            notices.accept(PostgresErrors.of(failure, location(), patience).getMessage() + "; trying for up to "
                    + Durations.format(patience));
        }
    }

    private BorrowedConnection session(Duration silence) {
        if (closed) {
            throw PostgresErrors.closed();
        }
        try {
            BorrowedConnection session = new BorrowedConnection(connections.borrow(), state, silence);
            reached = true;
            return session;
        } catch (SQLException failed) {
            throw ServerFailure.connecting(failed);
        }
    }

    /** Returns whether the thread was interrupted. */
    private static boolean pause(int mostMillis, int tries) {
        try {
            Thread.sleep(ThreadLocalRandom.current().nextInt(Math.min(mostMillis, 1 << Math.min(tries, 10))));
            return false;
        } catch (InterruptedException early) {
            return true;
        }
    }
}
