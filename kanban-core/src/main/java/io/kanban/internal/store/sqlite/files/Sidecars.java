package io.kanban.internal.store.sqlite.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches the two files that SQLite keeps beside a database in WAL mode, {@code -wal} and {@code -shm}, and tells
 * whether they have been deleted or replaced.
 *
 * <p>It avoids calling {@code stat} on the WAL. On recent Linux that makes the next write take a new timestamp, and
 * then every sync has to write the inode too. Deleting or replacing a file changes its directory's time, so it looks at
 * the directory first.
 */
final class Sidecars {
    /** A change within one tick of the file system's clock leaves the time as it was, so only an older time counts. */
    private static final long FINE_TICK_MILLIS = 50;

    private static final long COARSE_TICK_MILLIS = 2_500;

    private final Path directory;
    private final HeldFile wal;
    private final HeldFile index;
    private volatile @Nullable FileTime inPlaceAsOf;

    Sidecars(Path directory, HeldFile wal, HeldFile index) {
        this.directory = directory;
        this.wal = wal;
        this.index = index;
    }

    HeldFile index() {
        return index;
    }

    /** What is wrong, or null. */
    @Nullable
    String problem(long leastWalBytes) throws IOException {
        long now = System.currentTimeMillis();
        FileTime changed = Files.getLastModifiedTime(directory);
        if (!changed.equals(inPlaceAsOf)) {
            for (HeldFile file : List.of(wal, index)) {
                if (file.lengthInPlace() < 0) {
                    return file.displacement();
                }
            }
            long tick = changed.toMillis() % 1_000 == 0 ? COARSE_TICK_MILLIS : FINE_TICK_MILLIS;
            inPlaceAsOf = now - changed.toMillis() > tick ? changed : null;
        }
        boolean tooShort = leastWalBytes > 0 && wal.read(leastWalBytes - 1, new byte[1]) == 0;
        return tooShort ? wal.name() + " was truncated" : null;
    }
}
