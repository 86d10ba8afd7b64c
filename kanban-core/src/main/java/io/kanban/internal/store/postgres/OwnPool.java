package io.kanban.internal.store.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.kanban.internal.store.postgres.settings.ApplicationName;
import io.kanban.internal.store.postgres.settings.DriverSettings;
import io.kanban.internal.store.postgres.settings.ServerUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** The pool of a board that was opened by URL. */
final class OwnPool implements ConnectionSource {
    private final ServerUrl url;
    private final Map<String, String> passwords;
    private final Connector connector;
    private final boolean customName;
    private final AtomicReference<@Nullable Connection> first = new AtomicReference<>();
    private volatile @Nullable HikariDataSource pool;
    private boolean closed;

    OwnPool(ServerUrl url, Map<String, String> passwords, Map<String, String> environment) {
        this.url = url;
        this.passwords = passwords;
        connector = new Connector(url, new DriverSettings(url, environment), passwords);
        customName = !ApplicationName.of(url.settings()).equals(ApplicationName.DEFAULT);
    }

    @Override
    public Connection borrow() throws SQLException {
        HikariDataSource started = pool;
        return (started != null ? started : start()).getConnection();
    }

    @Override
    public Connection forListening() throws SQLException {
        return connector.connect();
    }

    @Override
    public boolean listenerIsInTheWay() {
        return false;
    }

    @Override
    public int mostConnections() {
        return url.poolSize();
    }

    @Override
    public String location() {
        return url.location();
    }

    @Override
    public boolean discardAll() {
        connector.seekWrites();
        HikariDataSource started = pool;
        if (started != null) {
            started.getHikariPoolMXBean().softEvictConnections();
        }
        return true;
    }

    @Override
    public boolean hasCustomName() {
        return customName;
    }

    /** Where the hosts' passwords differ there is none to pass on, and workers read the password file themselves. */
    @Override
    public @Nullable String password() {
        boolean common = url.hosts().stream().map(passwords::get).distinct().count() == 1;
        return common ? passwords.get(url.hosts().get(0)) : null;
    }

    @Override
    public synchronized void close() {
        closed = true;
        HikariDataSource started = pool;
        if (started != null) {
            started.close();
        }
    }

    /** The first connection is made here, because the pool would report a wrong password late, as a timeout. */
    private synchronized HikariDataSource start() throws SQLException {
        HikariDataSource started = pool;
        if (started != null) {
            return started;
        }
        if (closed) {
            throw PostgresErrors.closed();
        }
        Connection made = connector.connect();
        first.set(made);
        HikariConfig config = new HikariConfig();
        config.setDataSource(new Source());
        config.setPoolName("kanban");
        config.setMaximumPoolSize(url.poolSize());
        config.setMinimumIdle(0);
        config.setIdleTimeout(60_000);
        config.setKeepaliveTime(0);
        config.setInitializationFailTimeout(-1);
        // Short, because ServerCalls retries until the busy timeout has passed.
        config.setConnectionTimeout(2_000);
        config.setValidationTimeout(2_000);
        started = new HikariDataSource(config);
        awaitSetUp(started, made);
        pool = started;
        return started;
    }

    /**
     * HikariCP asks only its first connection for the isolation level. If that one is lost before it answers, the
     * pool tries to give every later connection the level -1, so such a pool must not be kept.
     */
    private static void awaitSetUp(HikariDataSource started, Connection made) throws SQLException {
        SQLException failure = null;
        try {
            started.getConnection().close();
        } catch (SQLException failed) {
            failure = failed;
        }
        if (made.isClosed()) {
            failure = new SQLException("the connection was lost as soon as it was made", "08003");
        }
        if (failure != null) {
            made.close();
            started.close();
            throw failure;
        }
    }

    @SuppressWarnings("serial") // It is never serialised.
    private final class Source extends PGSimpleDataSource {
        @Override
        public Connection getConnection() throws SQLException {
            Connection made = first.getAndSet(null);
            return made != null ? made : connector.connect();
        }
    }
}
