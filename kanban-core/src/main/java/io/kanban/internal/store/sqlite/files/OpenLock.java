package io.kanban.internal.store.sqlite.files;

import io.kanban.internal.store.Store;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * The lock that a process shares while it has a connection, and holds alone to create, replace or convert the database.
 * It never blocks, because an interrupt would close a blocked channel. The caller synchronises.
 *
 * <p>The lock is on the file's first byte. A process also shares the byte whose offset is the newest format that it
 * knows, which tells {@link OpenLockHolders} whether an upgrade would lock it out. Release 1 has no such mark.
 */
public final class OpenLock {
    private final Path path;
    private @Nullable RandomAccessFile file;
    private @Nullable Object key;

    public OpenLock(Path path) {
        this.path = path;
    }

    public boolean tryEnter(boolean alone) throws IOException {
        File name = path.toFile();
        if (!alone && !name.exists() && !Files.isWritable(path.resolveSibling("."))) {
            return true; // A read-only copy: nobody can replace its database either.
        }
        if (!name.exists()) {
            BoardFiles.createPrivateFile(path);
        }
        key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        file = new RandomAccessFile(name, alone ? "rw" : "r");
        boolean entered = false;
        try {
            // The mark comes first, so that this process is never seen without it.
            entered = file.getChannel().tryLock(Store.FORMAT, 1, true) != null
                    && file.getChannel().tryLock(0, 1, !alone) != null;
            return entered;
        } catch (OverlappingFileLockException twice) {
            throw new IOException("this process already has it open, through another mount or class loader", twice);
        } finally {
            if (!entered) {
                leave();
            }
        }
    }

    /** Whether the lock file is gone or another one, as when the whole directory was removed or made anew. */
    public boolean isDisplaced() {
        try {
            BasicFileAttributes now = BoardFiles.stat(path);
            return key != null && (now == null || !key.equals(now.fileKey()));
        } catch (IOException unknown) {
            return false;
        }
    }

    public void leave() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException harmless) {
            // The descriptor and its lock are gone either way.
        }
        file = null;
        key = null;
    }
}
