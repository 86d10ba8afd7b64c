package io.kanban.internal.store.sqlite;

import io.kanban.ConflictException;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.FileHolder;
import io.kanban.internal.store.sqlite.files.FileHolders;
import java.time.Duration;
import java.util.List;

/**
 * Gives this process sole use of a board's files, so that it can replace them or change their journal mode. Until it is
 * closed, anyone who opens the board waits as if it were busy. This process's own stores close their connections, and
 * open new ones afterwards.
 */
public final class ExclusiveAccess implements AutoCloseable {
    /** For this process's own calls to end. Other processes are never waited for. */
    private static final Duration OWN_CALLS = Duration.ofSeconds(2);

    private final OpenFiles open;
    private boolean closed;

    private ExclusiveAccess(OpenFiles open) {
        this.open = open;
    }

    /**
     * Takes the board offline, or refuses at once.
     *
     * @param purpose completes "cannot ...", such as {@code "restore"}
     * @throws ConflictException with the code {@code board_in_use}, naming the processes that hold the files
     */
    public static ExclusiveAccess begin(BoardFiles files, String purpose) {
        OpenFiles open = OpenFiles.join(files);
        boolean alone = false;
        try {
            Deadline deadline = new Deadline(OWN_CALLS);
            boolean ownCalls;
            do {
                ownCalls = open.hasConnections();
                alone = open.tryGoOffline();
            } while (!alone && ownCalls && deadline.pause());
            // Other programs, such as the sqlite3 shell, know nothing of the gate.
            if (!alone || !FileHolders.of(files).isEmpty()) {
                throw inUse(files, purpose);
            }
            return new ExclusiveAccess(open);
        } catch (RuntimeException refused) {
            if (alone) {
                open.goOnline();
            }
            open.leave();
            throw refused;
        }
    }

    public BoardFiles files() {
        return open.files();
    }

    static ConflictException inUse(BoardFiles files, String purpose) {
        List<FileHolder> holders = FileHolders.of(files);
        return new ConflictException(
                "board_in_use",
                "cannot " + purpose + ": the board at " + files.directory() + " is in use"
                        + (holders.isEmpty() ? "" : " by " + FileHolders.describe(holders)),
                "Stop the dispatcher with `" + files.command("stop --drain") + "`, end whatever else has the board"
                        + " open, and try again.");
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            open.goOnline();
            open.leave();
        }
    }
}
