package io.kanban.internal.workspace;

import io.kanban.internal.process.Pause;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A lock across threads and processes. Only the holder opens the file, since closing it elsewhere would drop the lock.
 */
final class FileMutex implements AutoCloseable {
    private static final Set<Path> TAKEN = ConcurrentHashMap.newKeySet();
    private static final long RETRY_MILLIS = 10;

    private final Path path;
    private @Nullable RandomAccessFile file;

    private FileMutex(Path path) {
        this.path = path;
    }

    static FileMutex lock(Path directory, String name, Pause pause) throws IOException, InterruptedException {
        FileMutex mutex = new FileMutex(directory.toRealPath().resolve(name));
        while (!TAKEN.add(mutex.path)) {
            pause.pause(RETRY_MILLIS);
        }
        try {
            RandomAccessFile file = new RandomAccessFile(mutex.path.toFile(), "rw");
            mutex.file = file;
            while (file.getChannel().tryLock() == null) {
                pause.pause(RETRY_MILLIS);
            }
            return mutex;
        } catch (IOException | InterruptedException | RuntimeException failed) {
            mutex.close();
            throw failed;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (file != null) {
                file.close();
            }
        } finally {
            TAKEN.remove(path);
        }
    }
}
