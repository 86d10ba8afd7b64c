package io.kanban.internal.store.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** The pool of a board that was opened by URL. */
final class OwnPool implements Connections {
    private final ServerUrl url;
    private final @Nullable String password;
    private final Properties properties;
    private final AtomicReference<@Nullable Connection> first = new AtomicReference<>();
    private volatile @Nullable HikariDataSource pool;
    private boolean closed;

    OwnPool(ServerUrl url, @Nullable String password) {
        this.url = url;
        this.password = password;
        properties = url.driverProperties();
        // Given none, the driver would look in the process's own environment.
        properties.setProperty("password", Objects.requireNonNullElse(password, ""));
        properties.setProperty("ApplicationName", FrozenClients.APPLICATION);
        properties.setProperty("assumeMinServerVersion", "14");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("prepareThreshold", "2");
        properties.setProperty("preparedStatementCacheQueries", "512");
        // The server's details quote whole rows, with users' text and tokens.
        properties.setProperty("logServerErrorDetail", "false");
    }

    @Override
    public Connection borrow() throws SQLException {
        HikariDataSource started = pool;
        return (started != null ? started : start()).getConnection();
    }

    @Override
    public Connection forListening() throws SQLException {
        return connect();
    }

    @Override
    public boolean listenerIsInTheWay() {
        return false;
    }

    @Override
    public String location() {
        return url.location();
    }

    @Override
    public @Nullable String password() {
        return password;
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
            throw Failures.closed();
        }
        first.set(connect());
        HikariConfig config = new HikariConfig();
        config.setDataSource(new Source());
        config.setPoolName(FrozenClients.APPLICATION);
        config.setMaximumPoolSize(url.poolSize());
        config.setMinimumIdle(0);
        config.setIdleTimeout(60_000);
        config.setKeepaliveTime(0);
        config.setInitializationFailTimeout(-1);
        // Short, because the store tries again for as long as its patience lasts.
        config.setConnectionTimeout(2_000);
        config.setValidationTimeout(2_000);
        started = new HikariDataSource(config);
        pool = started;
        return started;
    }

    private Connection connect() throws SQLException {
        try {
            return Objects.requireNonNull(new Driver().connect(url.jdbcUrl(), properties));
        } catch (SQLException refused) {
            // Only with SCRAM does the driver itself tell a missing password from a wrong one.
            boolean missing = password == null && "28P01".equals(refused.getSQLState());
            throw missing ? new SQLException("no password was given", "08004") : refused;
        }
    }

    @SuppressWarnings("serial") // It is never serialised.
    private final class Source extends PGSimpleDataSource {
        @Override
        public Connection getConnection() throws SQLException {
            Connection made = first.getAndSet(null);
            return made != null ? made : connect();
        }
    }
}
