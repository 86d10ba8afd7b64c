package io.kanban.internal.store.sqlite.files;

import java.nio.file.Path;
import java.util.List;

/**
 * A file lock that some process holds, as the kernel lists it.
 *
 * @param file the device and the inode, such as {@code fe:01:1234}
 * @param start the offset of the first locked byte
 */
record HeldLock(long pid, String file, boolean exclusive, long start) {
    /** A line reads {@code 1: POSIX ADVISORY WRITE 4242 fe:01:1234 120 120}. A process that waits has an arrow too. */
    static List<HeldLock> all() {
        return FileHolders.read(Path.of("/proc/locks"))
                .lines()
                .map(line -> line.split(" +", -1))
                .filter(fields -> fields.length >= 8 && !fields[1].equals("->"))
                .map(fields -> new HeldLock(
                        Long.parseLong(fields[4]), fields[5], fields[3].equals("WRITE"), Long.parseLong(fields[6])))
                .filter(lock -> lock.pid() > 0)
                .toList();
    }
}
