package io.kanban.internal.store.postgres;

import io.kanban.KanbanException;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Arrays;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** An error from the driver, classified by its SQLSTATE. */
final class ServerFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final SQLException error;
    private final boolean connecting;
    private final boolean demoted;
    private final String state;

    ServerFailure(SQLException error) {
        this(error, false, false);
    }

    private ServerFailure(SQLException error, boolean connecting, boolean demoted) {
        super(error);
        this.error = error;
        this.connecting = connecting;
        this.demoted = demoted;
        String given = Objects.requireNonNullElse(error.getSQLState(), "");
        state = given.equals(PoolerErrors.STATE) ? PoolerErrors.stateOf(detail()) : given;
    }

    /** Unwraps a pool's timeout, whose cause is the real reason why it could not connect. */
    static ServerFailure connecting(SQLException error) {
        return new ServerFailure(error.getCause() instanceof SQLException reason ? reason : error, true, false);
    }

    /**
     * The server has become read-only. This is treated as a lost connection, since a new primary may be about to
     * appear.
     */
    static ServerFailure demoted() {
        return new ServerFailure(new SQLException("it has become read-only", "25006"), false, true);
    }

    /** Null if the database did not cause it, or it is the library's own error already. */
    static @Nullable ServerFailure in(RuntimeException thrown) {
        for (Throwable cause = thrown; cause != null && !(cause instanceof KanbanException); cause = cause.getCause()) {
            if (cause instanceof ServerFailure failure) {
                return failure;
            }
            if (cause instanceof SQLException error) {
                return new ServerFailure(error);
            }
        }
        return null;
    }

    SQLException error() {
        return error;
    }

    String state() {
        return state;
    }

    boolean whileConnecting() {
        return connecting;
    }

    boolean wasDemoted() {
        return demoted;
    }

    /** The driver gives this the same state as a server without TLS. */
    boolean lacksPassword() {
        return is("08004") && (detail().contains("no password") || detail().contains("password is an empty"));
    }

    /** PgBouncer does not say which parameter it was, but the others that the driver sends are always valid. */
    boolean refusedTimeZone() {
        return is("22023") && (detail().contains("TimeZone") || detail().contains("invalid server parameter"));
    }

    /** The connection was made, and then an answer did not come in time. */
    boolean fellSilent() {
        return !connecting && cause(SocketTimeoutException.class) != null;
    }

    /** The first line only: the server's details quote whole rows. */
    String detail() {
        String line = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
        return line.replaceFirst("^(ERROR|FATAL|PANIC): ", "");
    }

    boolean is(String... statesOrClasses) {
        return Arrays.stream(statesOrClasses).anyMatch(state()::startsWith);
    }

    /** A deadlock, a serialisation failure or a racing insert: the body will see the winner when it runs again. */
    boolean lostRace() {
        return is("40") || clashed();
    }

    /** A key was taken, or a row that this one refers to was removed, since the body looked. */
    boolean clashed() {
        return is("23505", "23503");
    }

    boolean waitedForLock() {
        return is("55P03");
    }

    boolean foundNoFreeConnection() {
        return is("53300") || (error instanceof SQLTransientConnectionException && state().isEmpty());
    }

    /** The server is away or starting, or has ended this connection. */
    boolean lostConnection() {
        return demoted || (is("08", "57P", "25P03") && !is("08004") && !failedTls());
    }

    boolean failedTls() {
        return connecting
                && (is("08006") || cause(SSLException.class) != null)
                && cause(SocketException.class) == null
                && cause(SocketTimeoutException.class) == null
                && cause(EOFException.class) == null;
    }

    boolean mayPass() {
        return lostRace() || waitedForLock() || foundNoFreeConnection() || lostConnection();
    }

    /** Whether the server itself rejected a statement, so that the transaction certainly did not commit. */
    boolean rolledBack() {
        return is("22", "23", "40", "42", "54", "55", "25006");
    }

    @Nullable
    Throwable cause(Class<? extends Throwable> type) {
        Throwable cause = error;
        while (cause != null && !type.isInstance(cause)) {
            cause = cause.getCause();
        }
        return cause;
    }
}
