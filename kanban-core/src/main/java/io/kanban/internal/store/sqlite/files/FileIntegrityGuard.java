package io.kanban.internal.store.sqlite.files;

import io.kanban.internal.files.FileSync;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a board's database and its {@link Sidecars} open for reading, so that it can run the {@link HeaderCheck} and
 * notice when one of the files has been deleted or replaced. A process has one for each board.
 */
public final class FileIntegrityGuard {
    private final BoardFiles files;
    private final Map<Path, HeldFile> held = new ConcurrentHashMap<>();
    private volatile @Nullable HeaderCheck check;

    public FileIntegrityGuard(BoardFiles files) {
        this.files = files;
    }

    /** Starts watching the files, once a connection has read the database and so has created its sidecars. */
    public synchronized void watch(boolean wal, int pageSize) {
        if (check == null) {
            check = new HeaderCheck(
                    require(files.database()),
                    wal ? new Sidecars(files.directory(), require(files.wal()), require(files.shm())) : null,
                    pageSize);
        }
    }

    /** What the header check finds, or null. */
    public @Nullable String probe() {
        HeaderCheck current = check;
        try {
            return current == null ? null : current.probe();
        } catch (IOException unreadable) {
            throw SqliteErrors.of(files, unreadable);
        }
    }

    public long walBytes() {
        HeaderCheck current = check;
        return current == null ? 0 : current.walBytes();
    }

    /** Says so if the database's path no longer leads to the file in use. It needs no lock to be certain. */
    public @Nullable String displacedDatabase() {
        return displaced(held.get(files.database()));
    }

    /** The same for the database and its sidecars. */
    public @Nullable String displacedFile() {
        for (Path path : files.databaseFiles()) {
            String problem = displaced(held.get(path));
            if (problem != null) {
                return problem;
            }
        }
        return null;
    }

    /** Copies the files in use, even deleted ones, into a new directory that can then be treated as a board. */
    synchronized void copyTo(Path directory) throws IOException {
        BoardFiles.createPrivateDirectory(directory);
        if (!BoardFiles.createPrivateFile(new BoardFiles(directory).marker())) {
            return;
        }
        for (Path path : List.of(files.database(), files.wal(), files.journal())) {
            HeldFile file = hold(path);
            if (file != null) {
                file.copyInto(directory);
            }
        }
        FileSync.sync(directory);
    }

    /** Only when this process has no connection left. */
    public synchronized void release() {
        check = null;
        for (HeldFile file : held.values()) {
            file.close();
        }
        held.clear();
    }

    private @Nullable String displaced(@Nullable HeldFile file) {
        try {
            return file != null && file.lengthInPlace() < 0 ? file.displacement() : null;
        } catch (IOException unreadable) {
            throw SqliteErrors.of(files, unreadable);
        }
    }

    private HeldFile require(Path path) {
        HeldFile file;
        try {
            file = hold(path);
        } catch (IOException unreadable) {
            throw SqliteErrors.of(files, unreadable);
        }
        if (file == null) {
            throw new DetectedDamage(path.getFileName() + " was deleted while in use");
        }
        return file;
    }

    private @Nullable HeldFile hold(Path path) throws IOException {
        HeldFile file = held.get(path);
        if (file == null) {
            file = HeldFile.open(path);
            if (file != null) {
                held.put(path, file);
            }
        }
        return file;
    }
}
