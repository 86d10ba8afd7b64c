package io.kanban.internal.store.postgres;

import io.kanban.internal.model.Arrival;
import io.kanban.internal.process.Threads;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.store.ChangeCounter;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.LoggerFactory;

/** Wake-ups between hosts, by LISTEN and NOTIFY on a channel named after the board, or else by polling. */
final class ServerWakeups implements Wakeups {
    private static final int LOOK_MILLIS = 200;
    private static final int LOOKS_BETWEEN_PINGS = 100;
    private static final int PING_SECONDS = 10;

    /** It changes with any new event among the latest, even one that commits after a higher id. */
    private static final String LATEST_EVENTS =
            "SELECT sum(id) FROM (SELECT id FROM events ORDER BY id DESC LIMIT 100) AS latest";

    /** A caller's commit writes no event, only arrivals. */
    private static final String LATEST_EVENTS_AND_ARRIVALS = "SELECT coalesce((" + LATEST_EVENTS
            + "), 0) - coalesce(max(id), 0) - coalesce((SELECT max(id) FROM arriving_tasks), 0) FROM arrivals";

    private final ServerCalls server;
    private final ConnectionSource connections;
    private final TransactionHeader header;
    private final String channel;
    private final String sender = Long.toHexString(new SecureRandom().nextLong());
    private final Notifier notifier;
    private final ChangeCounter generation = new ChangeCounter();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final AtomicBoolean listening = new AtomicBoolean();

    ServerWakeups(ServerCalls server, ConnectionSource connections, TransactionHeader header) {
        this.header = header;
        this.server = server;
        this.connections = connections;
        channel = "kanban_" + header.boardId().replaceAll("[^0-9a-z]", "");
        notifier = new Notifier(server, channel, sender);
    }

    @Override
    public long generation() {
        long now = generation.current();
        if (!listening.get() && !listening.getAndSet(true)) {
            Threads.start("wakeups", this::listen);
        }
        return now;
    }

    @Override
    public void await(long seen, Duration timeout) throws InterruptedException {
        generation.await(seen, timeout);
    }

    String channel() {
        return channel;
    }

    void signal() {
        generation.advance();
        notifier.signal();
    }

    void close() {
        closed.countDown();
        generation.close();
        notifier.close();
    }

    private void listen() {
        try {
            long restMillis = 0;
            while (!closed.await(restMillis, TimeUnit.MILLISECONDS)) {
                if (!pollUntilListeningCanWork()) {
                    return;
                }
                long departures = server.state().departures();
                try (Connection connection = connections.forListening()) {
                    if (!connection.isWrapperFor(PGConnection.class)) {
                        return;
                    }
                    if (ServerProbe.of(connection).pooled()) {
                        server.state().notePooler();
                        restMillis = 0;
                    } else {
                        relay(connection, departures);
                        restMillis = 60_000; // The caller's pool has no connection to spare.
                    }
                } catch (SQLException | RuntimeException lost) {
                    LoggerFactory.getLogger(ServerWakeups.class).debug("listening failed", lost);
                    restMillis = 500;
                }
            }
        } catch (InterruptedException | NoClassDefFoundError cannotListen) {
            // Without this driver there are no notifications; waiters poll as well.
        }
    }

    /**
     * Polls for as long as LISTEN cannot be used, which is on a standby or through a pooler. False once the board is
     * closed.
     */
    private boolean pollUntilListeningCanWork() throws InterruptedException {
        AtomicLong seen = new AtomicLong(Long.MIN_VALUE);
        while (server.state().pooled() || !server.state().takesWrites()) {
            boolean looked = server.tryOnce(sql -> {
                long latest =
                        sql.number(header.lastFormat() < Arrival.FORMAT ? LATEST_EVENTS : LATEST_EVENTS_AND_ARRIVALS);
                if (seen.getAndSet(latest) != latest) {
                    generation.advance();
                }
            });
            if (closed.await(looked ? LOOK_MILLIS : 1_000, TimeUnit.MILLISECONDS)) {
                return false;
            }
        }
        return true;
    }

    private void relay(Connection connection, long departures) throws SQLException {
        run(connection, "LISTEN " + channel + EarlierSessions.MARK);
        generation.advance(); // For whatever happened while nobody listened.
        PGConnection driver = connection.unwrap(PGConnection.class);
        for (int looks = 1; closed.getCount() > 0 && !connections.listenerIsInTheWay(); looks++) {
            if (server.state().departures() != departures) {
                connection.abort(Runnable::run); // Its server may not answer an UNLISTEN.
                throw new SQLException("the board has left this server");
            }
            for (PGNotification notification : driver.getNotifications(LOOK_MILLIS)) {
                if (!notification.getParameter().equals(sender)) {
                    generation.advance();
                }
            }
            if (looks % LOOKS_BETWEEN_PINGS == 0 && !connection.isValid(PING_SECONDS)) {
                throw new SQLException("the server does not answer");
            }
        }
        run(connection, "UNLISTEN " + channel);
    }

    private static void run(Connection connection, String command) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(command);
        }
        if (!connection.getAutoCommit()) {
            connection.commit();
        }
    }
}
