package io.kanban.internal.store.postgres;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.NotFoundException;
import io.kanban.OutcomeUnknownException;
import io.kanban.TryLaterException;
import io.kanban.internal.text.Durations;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Turns the server's errors into the library's. */
final class PostgresErrors {
    private static final String PASSWORD_HINT = "Give the password in the URL, in PGPASSWORD or in ~/.pgpass.";
    private static final String LATER_HINT = "Try again, or wait longer by setting KANBAN_BUSY_TIMEOUT.";

    private PostgresErrors() {}

    /** The error for a transaction that changed nothing. */
    static KanbanException of(ServerFailure failure, String location, Duration patience) {
        SQLException cause = failure.error();
        String board = "the board at " + location;
        if (failure.lostConnection()) {
            return new TryLaterException(
                    "server_unreachable",
                    "cannot reach the server of " + location + ": " + whyUnreachable(failure),
                    failure.wasDemoted()
                            ? "Name every server that may become the primary in the URL. Nothing was changed."
                            : "Check the host, the port and that PostgreSQL is running. Nothing was changed.",
                    cause);
        } else if (failure.foundNoFreeConnection()) {
            return new TryLaterException(
                    "busy",
                    "no connection to " + location + " came free: " + failure.detail(),
                    "Try again. If it lasts, look at pool_size and the server's max_connections.",
                    cause);
        } else if (failure.mayPass()) {
            String message = board + " stayed busy for " + Durations.format(patience) + ": " + failure.detail();
            return new TryLaterException("busy", message, LATER_HINT, cause);
        } else if (failure.is("53100")) {
            String message = "the disk of the server of " + location + " is full, and nothing was changed";
            return new TryLaterException("disk_full", message, "Free some space, then try again.", cause);
        } else if (failure.is("53", "57014", "58", "25P04", "72000")) {
            String message = "the server of " + location + " gave up, and nothing was changed: " + failure.detail();
            return new TryLaterException("server_error", message, "See the server's log, then try again.", cause);
        } else if (failure.is("XX001", "XX002", "42P01")) {
            return damaged(location, failure.detail(), cause);
        } else if (failure.is("54")) {
            String message = "a value is too large for PostgreSQL: " + failure.detail();
            return new InvalidInputException("too_large", message, null, cause);
        }
        return refusal(failure, location);
    }

    static BoardDamagedException damaged(String location, String detail, @Nullable Throwable cause) {
        return new BoardDamagedException(
                "damaged",
                "the board at " + location + " is damaged: " + detail,
                "Restore its schema from a backup of the server.",
                cause);
    }

    static OutcomeUnknownException outcomeUnknown(String location, ServerFailure failure) {
        return new OutcomeUnknownException(
                "outcome_unknown",
                "the server of " + location + " did not answer a commit, and could not be asked about it since,"
                        + " so the write may or may not have happened",
                "Look at the board before repeating the write, or repeat it with a key.",
                failure.error());
    }

    static KanbanException closed() {
        return new KanbanException("closed", "the board has been closed", null, null);
    }

    private static KanbanException refusal(ServerFailure failure, String location) {
        SQLException cause = failure.error();
        String detail = failure.detail();
        if (failure.is("28P01")) {
            String message = "the server refused the user name or the password for " + location;
            return new BoardUnusableException("wrong_password", message, PASSWORD_HINT, cause);
        } else if (failure.lacksPassword()) {
            String message = "the server wants a password for " + location + ", and none was given";
            return new BoardUnusableException("no_password", message, PASSWORD_HINT, cause);
        } else if (failure.is("3D000")) {
            return new NotFoundException(
                    "no_database",
                    "the server has no such database: " + location,
                    "Create it with createdb, then run `kanban init`.",
                    cause);
        } else if (failure.failedTls() || failure.is("08004")) {
            return new BoardUnusableException(
                    "connection_refused",
                    "cannot make the connection that " + location + " asks for: " + detail,
                    "Check sslmode, sslrootcert, channel_binding, require_auth and the server's certificate.",
                    cause);
        } else if (failure.is("28", "42501")) {
            return new BoardUnusableException(
                    "access_denied",
                    "the server denies access to " + location + ": " + detail,
                    "Check the server's pg_hba.conf and the user's grants.",
                    cause);
        } else if (failure.is("25006")) {
            String message = "the server of " + location + " is read-only";
            return new BoardUnusableException("read_only", message, "Name the primary server in the URL.", cause);
        } else if (failure.is("42P07")) {
            return new BoardUnusableException(
                    "schema_in_use",
                    "cannot create a board at " + location + ": " + detail,
                    "Give the board a schema of its own with ?schema=NAME.",
                    cause);
        } else if (failure.is(PoolerErrors.STATEMENT_POOLING) && detail.contains("pooling")) {
            String message = "the pooler of " + location + " cannot be used: " + detail;
            return new BoardUnusableException(
                    "unusable", message, "Set its pool_mode to transaction or session.", cause);
        } else if (failure.whileConnecting() && failure.is("22", "42", "55")) {
            return new BoardUnusableException(
                    "connection_refused",
                    "the server of " + location + " refused the connection: " + detail,
                    "Check the URL's parameters and the PG variables, such as PGOPTIONS.",
                    cause);
        }
        return new KanbanException(
                "internal", "the board at " + location + " refused a statement: " + detail, null, cause);
    }

    private static String whyUnreachable(ServerFailure failure) {
        if (failure.cause(UnknownHostException.class) != null) {
            return "the host's name is unknown";
        } else if (failure.cause(SocketTimeoutException.class) != null) {
            return "it does not answer";
        }
        return failure.cause(ConnectException.class) != null ? "the connection was refused" : failure.detail();
    }
}
