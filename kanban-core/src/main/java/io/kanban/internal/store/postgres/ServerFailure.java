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

    ServerFailure(SQLException error) {
        this(error, false);
    }

    private ServerFailure(SQLException error, boolean connecting) {
        super(error);
        this.error = error;
        this.connecting = connecting;
    }

    /** A pool reports a timeout, with the reason why it could not connect underneath. */
    static ServerFailure connecting(SQLException error) {
        return new ServerFailure(error.getCause() instanceof SQLException reason ? reason : error, true);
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
        return Objects.requireNonNullElse(error.getSQLState(), "");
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
        return is("08", "57P", "25P03") && !is("08004") && !failedTls();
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

    /** Whether the server refused a statement in good order, so that its transaction did not commit. */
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
