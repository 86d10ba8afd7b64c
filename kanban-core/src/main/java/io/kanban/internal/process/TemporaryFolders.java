package io.kanban.internal.process;

import java.io.File;
import java.util.Objects;
import java.util.stream.Stream;

/** Where temporary files can go. A read-only container may have no such place. */
public final class TemporaryFolders {
    private TemporaryFolders() {}

    public static boolean isUsable(File folder) {
        return folder.isDirectory() && folder.canWrite() && folder.canExecute();
    }

    /**
     * Whether SQLite finds a folder for its statement journals, sorts and temporary tables. Without one they must stay
     * in memory, or any statement that changes many rows fails.
     */
    public static boolean existForSqlite() {
        return Stream.of(System.getenv("SQLITE_TMPDIR"), System.getenv("TMPDIR"), "/var/tmp", "/usr/tmp", "/tmp", ".")
                .filter(Objects::nonNull)
                .map(File::new)
                .anyMatch(TemporaryFolders::isUsable);
    }
}
