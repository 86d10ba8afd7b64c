package io.kanban.internal.store.sqlite.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Finds out whether a file system grants the locks that WAL mode needs on the {@code -shm} file. Left to itself, SQLite
 * would take a refusal for another process's lock, and give up only after ten seconds.
 */
public final class ShmLocks {
    public static final String REFUSED = "its file system refuses locks on the -shm file that WAL needs";

    private ShmLocks() {}

    /** It tries a file of its own: nobody else can hold that, and closing it drops no lock on the board. */
    public static boolean areRefused(Path directory) {
        try {
            Path probe = Files.createTempFile(directory, "probe", "-shm");
            try (FileChannel channel = FileChannel.open(probe, StandardOpenOption.WRITE)) {
                return !locks(channel);
            } finally {
                Files.deleteIfExists(probe);
            }
        } catch (IOException noProbe) {
            return false; // A folder that is full or read-only says nothing about locks.
        }
    }

    private static boolean locks(FileChannel channel) {
        try {
            return channel.tryLock(0, 1, false) != null;
        } catch (IOException refused) {
            return false;
        }
    }
}
