package io.kanban.internal.spi;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a board is, seen from this host.
 *
 * @param location the absolute directory, or the URL without its password
 * @param stateDirectory holds this host's lock, logs, run state and workspaces: a file board's own directory
 * @param hostId {@link #ONLY_HOST} on a file board, else the state directory's stored random id
 * @param spansHosts whether other hosts share the board, so that a dispatched run's lease can lapse
 * @param password what workers need to reach the server
 */
public record BoardLocation(
        String location,
        Path stateDirectory,
        String hostId,
        boolean spansHosts,
        @Nullable String password) {
    public static final String ONLY_HOST = "local";

    /** Whether the state directory was removed, emptied or moved. One that lacks only its database is damaged instead. */
    public boolean isMissing() {
        return spansHosts
                ? Files.notExists(stateDirectory.resolve("host-id"))
                : !stateDirectory.resolve("board.marker").toFile().exists()
                        && Files.notExists(stateDirectory.resolve("board.db"));
    }

    public Path dispatcherLock() {
        return stateDirectory.resolve("dispatcher.lock");
    }

    /** Holds one directory for each task, named by its id. */
    public Path logs() {
        return stateDirectory.resolve("logs");
    }

    public Path logFile(long taskId, int runNumber) {
        return logs().resolve(Long.toString(taskId)).resolve(runNumber + ".log");
    }

    /** Holds what lets the next dispatcher adopt this one's workers. */
    public Path runState() {
        return stateDirectory.resolve("run");
    }

    /** Holds the {@link #password} for a dispatcher's workers. */
    public Path passfile() {
        return runState().resolve("passfile");
    }

    /** Holds one directory for each task that has a workspace, named by its id. */
    public Path workspaces() {
        return stateDirectory.resolve("workspaces");
    }

    /** Holds one directory for each task, named by its id; the files in it are named by their SHA-256. */
    public Path attachments() {
        return stateDirectory.resolve("attachments");
    }

    public Path attachmentFile(long taskId, String sha256) {
        return attachments().resolve(Long.toString(taskId)).resolve(sha256);
    }

    public Path backups() {
        return stateDirectory.resolve("backups");
    }

    @Override
    public String toString() {
        return location;
    }
}
