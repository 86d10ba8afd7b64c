package io.kanban.internal.store.sqlite.files;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the processes that have a board open, and the newest format that each knows, from their {@link OpenLock}s. */
public final class OpenLockHolders {
    /** The kernel hands its list over in pieces, so one reading can miss a line while other locks come and go. */
    private static final int READINGS = 4;

    private OpenLockHolders() {}

    /** Those that do not know this format. The caller must have the board open. Without {@code /proc} none is seen. */
    public static List<FileHolder> before(int format, BoardFiles files) {
        String inode = inode(files);
        Map<Long, Integer> sightings = new TreeMap<>();
        Map<Long, Long> marks = new HashMap<>();
        for (int i = 0; i < READINGS; i++) {
            List<HeldLock> locks = locksOn(inode);
            locks.forEach(lock -> marks.merge(lock.pid(), lock.start(), Math::max));
            locks.stream().map(HeldLock::pid).distinct().forEach(pid -> sightings.merge(pid, 1, Integer::sum));
        }
        return sightings.entrySet().stream()
                .filter(seen -> seen.getValue() > 1 && marks.getOrDefault(seen.getKey(), 0L) < format)
                .map(seen -> FileHolders.holder(seen.getKey()))
                .toList();
    }

    /** The device is taken from this process's own lock, because some file systems give {@code stat} another one. */
    private static List<HeldLock> locksOn(String inode) {
        List<HeldLock> all = HeldLock.all();
        long self = ProcessHandle.current().pid();
        Set<String> own = all.stream()
                .filter(lock -> lock.pid() == self && lock.file().endsWith(":" + inode))
                .map(HeldLock::file)
                .collect(Collectors.toSet());
        return all.stream().filter(lock -> own.contains(lock.file())).toList();
    }

    private static String inode(BoardFiles files) {
        try {
            return Files.getAttribute(files.openLock(), "unix:ino").toString();
        } catch (IOException failed) {
            throw SqliteErrors.of(files, failed);
        }
    }
}
