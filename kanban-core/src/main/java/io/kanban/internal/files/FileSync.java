package io.kanban.internal.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Forces a file or a directory to disk. */
public final class FileSync {
    private FileSync() {}

    /**
     * Never pass a file on which this process holds a POSIX lock: this opens and closes it, which drops the lock. A
     * pending interrupt does not prevent the sync, and is still pending afterwards.
     */
    public static void sync(Path path) throws IOException {
        boolean interrupted = Thread.interrupted();
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
