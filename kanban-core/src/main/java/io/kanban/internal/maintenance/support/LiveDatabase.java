package io.kanban.internal.maintenance.support;

import io.kanban.BoardDamagedException;
import io.kanban.internal.store.sqlite.GuardedConnection;
import io.kanban.internal.store.sqlite.OpenFiles;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;

/**
 * A connection of its own to a file board that others may be using. Checks, backups and checkpoints need one, because
 * they cannot run inside the store's transactions, or must work when the store refuses to open.
 */
public final class LiveDatabase implements AutoCloseable {
    private final BoardFiles files;
    private final Duration patience;
    private final GuardedConnection connection;
    private final Handle handle;

    public LiveDatabase(BoardFiles files, Duration patience) {
        this.files = files;
        this.patience = patience;
        this.connection = GuardedConnection.open(files, false, patience);
        this.handle = SideDatabase.HANDLES.open(connection.connection(), new DefaultStatementBuilder());
    }

    public GuardedConnection connection() {
        return connection;
    }

    /** Throws if the board is quarantined, or if the header check finds damage, which quarantines it. */
    public void requireSound() {
        Optional<String> damage = Quarantine.reason(files).or(connection::headerProblem);
        if (damage.isPresent()) {
            throw damaged(damage.get());
        }
    }

    /** Quarantines the board, and returns the error that says so. */
    public BoardDamagedException damaged(String reason) {
        OpenFiles.raiseQuarantine(files, reason);
        return new BoardDamagedException(
                "damaged",
                "the board at " + files.directory() + " is damaged: " + reason,
                "Run `" + files.command("doctor") + "` to see what is wrong and how to repair it.");
    }

    public <T> T call(Function<Handle, T> body) {
        try {
            return body.apply(handle);
        } catch (JdbiException failed) {
            throw SqliteErrors.of(files, patience, failed);
        }
    }

    @Override
    public void close() {
        connection.close();
    }
}
