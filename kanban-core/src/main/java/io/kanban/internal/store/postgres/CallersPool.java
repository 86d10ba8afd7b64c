package io.kanban.internal.store.postgres;

import io.kanban.internal.store.postgres.settings.ServerUrl;
import io.kanban.internal.text.Checks;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The caller's own {@link DataSource}, which the board borrows from and leaves open. */
final class CallersPool implements ConnectionSource {
    private static final long STARVED_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final Pattern JDBC_URL = Pattern.compile("postgresql://(?:[^/?]*@)?([^?]*)");

    private final DataSource source;
    private final String schema;
    private final Map<Thread, Long> waitingSince = new ConcurrentHashMap<>();
    private volatile @Nullable String location;

    CallersPool(DataSource source, String schema) {
        this.source = source;
        this.schema = schema;
    }

    @Override
    public Connection borrow() throws SQLException {
        Connection connection;
        waitingSince.put(Thread.currentThread(), System.nanoTime());
        try {
            connection = CallersTransaction.connectOutside(source);
        } finally {
            waitingSince.remove(Thread.currentThread());
        }
        if (location == null) {
            try {
                location = describe(connection.getMetaData());
            } catch (SQLException | RuntimeException failed) {
                connection.close();
                throw failed;
            }
        }
        return connection;
    }

    @Override
    public Connection forListening() throws SQLException {
        return CallersTransaction.connectOutside(source);
    }

    @Override
    public boolean listenerIsInTheWay() {
        return waitingSince.values().stream().anyMatch(since -> System.nanoTime() - since > STARVED_NANOS);
    }

    @Override
    public String location() {
        return Objects.requireNonNullElse(location, "the given DataSource");
    }

    @Override
    public @Nullable String password() {
        return null;
    }

    @Override
    public void close() {}

    private String describe(DatabaseMetaData server) throws SQLException {
        if (!"PostgreSQL".equals(server.getDatabaseProductName())) {
            throw Checks.invalid("the DataSource must be for PostgreSQL, not " + server.getDatabaseProductName());
        }
        Matcher url = JDBC_URL.matcher(server.getURL());
        return "postgresql://" + ServerUrl.encode(server.getUserName()) + "@" + (url.find() ? url.group(1) : "")
                + (schema.equals(ServerUrl.DEFAULT_SCHEMA) ? "" : "?schema=" + ServerUrl.encode(schema));
    }
}
