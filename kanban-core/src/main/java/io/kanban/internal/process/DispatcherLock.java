package io.kanban.internal.process;

import io.kanban.BoardUnusableException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The lock that allows only one dispatcher in a state directory. It is a POSIX lock on two bytes of a file. Processes
 * compete for byte 0. The winner also locks byte 1, which is the only byte that {@link #status} tests, so checking the
 * status can never make a starting dispatcher fail.
 *
 * <p>Closing any descriptor of a file drops all of the process's locks on it. This class therefore opens lock files
 * only inside one monitor, and never reopens a file that this process holds: it answers from memory instead.
 */
public final class DispatcherLock implements AutoCloseable {
    /** The role of a dispatcher. Any other holder gives its command's name, with hyphens for spaces. */
    public static final String DISPATCHER = "dispatcher";

    private static final String FORMAT = "kanban-lock 1";
    private static final long OWNERSHIP_BYTE = 0;
    private static final long STATUS_BYTE = 1;
    private static final int STATUS_BYTE_TRIES = 200;
    private static final Map<Object, DispatcherLock> HELD = new HashMap<>();

    private final Path path;
    private final Object fileKey;
    private final RandomAccessFile file;
    private final String role;
    // Keeps the locks reachable, since the JVM tracks them only weakly. Closing the file releases them.
    private final List<FileLock> locks = new ArrayList<>();

    private DispatcherLock(Path path, Object fileKey, RandomAccessFile file, String role) {
        this.path = path;
        this.fileKey = fileKey;
        this.file = file;
        this.role = role;
    }

    /**
     * Takes the lock; empty if another holds it.
     *
     * @throws BoardUnusableException if it cannot be taken here
     */
    public static Optional<DispatcherLock> tryAcquire(Path path, String role) {
        synchronized (HELD) {
            LockStatus status = status(path);
            if (status.state() == LockStatus.State.UNUSABLE) {
                throw status.refusal();
            }
            try {
                return status.isHeld() ? Optional.empty() : take(path, role);
            } catch (IOException failed) {
                throw LockStatus.unusable(String.valueOf(failed.getMessage())).refusal();
            }
        }
    }

    /** Takes the lock, or throws the {@link LockStatus#refusal} that names its holder or its problem. */
    public static DispatcherLock acquire(Path path, String role) {
        return tryAcquire(path, role).orElseThrow(() -> status(path).refusal());
    }

    /** Reports who holds the lock, without creating any file or affecting the holder. */
    public static LockStatus status(Path path) {
        synchronized (HELD) {
            BasicFileAttributes attributes;
            try {
                attributes = attributes(path);
            } catch (NoSuchFileException absent) {
                return freeIfWritable(path, false);
            } catch (IOException failed) {
                return LockStatus.unusable(
                        failed instanceof AccessDeniedException
                                ? "no permission to look into " + path.getParent()
                                : String.valueOf(failed.getMessage()));
            }
            if (!attributes.isRegularFile()) {
                String kind = attributes.isDirectory()
                        ? "a directory"
                        : attributes.isSymbolicLink() ? "a symbolic link" : "a special file";
                return LockStatus.unusable(path + " is " + kind + ", not a regular file");
            }
            DispatcherLock own = HELD.get(attributes.fileKey());
            return own != null
                    ? LockStatus.held(OptionalLong.of(ProcessHandle.current().pid()), own.role)
                    : probe(path);
        }
    }

    /** False once the file was removed or replaced: another process can then take the lock at this path. */
    public boolean isIntact() {
        synchronized (HELD) {
            try {
                lockStatusByte(1);
                return equals(HELD.get(attributes(path).fileKey()));
            } catch (IOException gone) {
                return false;
            }
        }
    }

    /**
     * Finds the locked file after its directory has been moved. Empty if it was deleted, or if there is no
     * {@code /proc} to ask. It opens no file, since closing one would drop the lock.
     */
    public Optional<Path> currentPath() {
        File[] descriptors = new File("/proc/self/fd").listFiles();
        for (File descriptor : descriptors == null ? new File[0] : descriptors) {
            try {
                Path target = Files.readSymbolicLink(descriptor.toPath());
                if (target.endsWith(path.getFileName())
                        && fileKey.equals(attributes(target).fileKey())) {
                    return Optional.of(target);
                }
            } catch (IOException closedOrDeleted) {
                // It is not the descriptor that is looked for.
            }
        }
        return Optional.empty();
    }

    /** Releases the lock but keeps the file. If it were removed, two processes could each lock a different file. */
    @Override
    public void close() {
        synchronized (HELD) {
            if (HELD.remove(fileKey, this)) {
                try {
                    file.close();
                } catch (IOException ignored) {
                    // The descriptor, and the lock with it, is gone whatever close reports.
                }
            }
        }
    }

    private static Optional<DispatcherLock> take(Path path, String role) throws IOException {
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        boolean kept = false;
        try {
            DispatcherLock lock = new DispatcherLock(path, attributes(path).fileKey(), file, role);
            FileLock ownership = file.getChannel().tryLock(OWNERSHIP_BYTE, 1, false);
            if (ownership == null) {
                return Optional.empty();
            }
            lock.locks.add(ownership);
            lock.writeHolder();
            lock.lockStatusByte(STATUS_BYTE_TRIES);
            HELD.put(lock.fileKey, lock);
            kept = true;
            return Optional.of(lock);
        } finally {
            if (!kept) {
                file.close();
            }
        }
    }

    private void writeHolder() {
        try {
            file.setLength(0);
            String text = FORMAT + "\nrole " + role + "\nprocess "
                    + Processes.current().encode() + "\n";
            file.write(text.getBytes(StandardCharsets.ISO_8859_1));
        } catch (IOException ignored) {
            // On a full disk the lock still holds; only the holder's name is missing.
        }
    }

    /**
     * Locks byte 1. A process that checks the status holds that byte for an instant, so this retries. If such a process
     * was suspended at that instant, {@link #isIntact} tries again later.
     */
    private void lockStatusByte(int tries) throws IOException {
        for (int tried = 0; locks.size() < 2 && tried < tries; tried++) {
            FileLock statusLock = file.getChannel().tryLock(STATUS_BYTE, 1, false);
            if (statusLock != null) {
                locks.add(statusLock);
            } else {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private static LockStatus probe(Path path) {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            if (file.getChannel().tryLock(STATUS_BYTE, 1, true) != null) {
                return freeIfWritable(path, true);
            }
            byte[] bytes = new byte[512];
            return readHolder(path, new String(bytes, 0, Math.max(0, file.read(bytes)), StandardCharsets.ISO_8859_1));
        } catch (IOException failed) {
            OptionalLong holder = kernelsHolder(path);
            return holder.isPresent()
                    ? LockStatus.held(holder, null)
                    : LockStatus.unusable(String.valueOf(failed.getMessage()));
        }
    }

    private static LockStatus readHolder(Path path, String text) {
        Matcher named = Pattern.compile("\nrole (\\S+)\nprocess (.*)\n").matcher(text);
        Optional<ProcessIdentity> holder = named.find() ? ProcessIdentity.decode(named.group(2)) : Optional.empty();
        // If the holder is not kanban, the file still names an earlier holder, so check that the named process is
        // alive.
        return holder.filter(process -> Processes.probe(process) != Liveness.DEAD)
                .map(process -> LockStatus.held(OptionalLong.of(process.pid()), named.group(1)))
                .orElseGet(() -> LockStatus.held(kernelsHolder(path), null));
    }

    /** Asks {@code /proc/locks}, which needs no permission on the file. */
    private static OptionalLong kernelsHolder(Path path) {
        try {
            long device = (Long) Files.getAttribute(path, "unix:dev");
            long major = (device >> 8) & 0xfff;
            long minor = (device & 0xff) | ((device >> 12) & 0xfff00);
            String file = String.format("%02x:%02x:%s", major, minor, Files.getAttribute(path, "unix:ino"));
            Matcher lock = Pattern.compile("(?m)^\\d+: POSIX +\\w+ +WRITE +(\\d+) " + file + " ")
                    .matcher(Files.readString(Path.of("/proc/locks")));
            return lock.find() ? OptionalLong.of(Long.parseLong(lock.group(1))) : OptionalLong.empty();
        } catch (IOException noProc) {
            return OptionalLong.empty();
        }
    }

    private static LockStatus freeIfWritable(Path path, boolean exists) {
        Path directory = path.toAbsolutePath().resolveSibling("");
        for (Path needed : exists ? List.of(directory, path) : List.of(directory)) {
            try {
                needed.getFileSystem().provider().checkAccess(needed, AccessMode.WRITE);
            } catch (NoSuchFileException absent) {
                return LockStatus.unusable(needed + " does not exist");
            } catch (AccessDeniedException denied) {
                return LockStatus.unusable("no permission to write to " + needed);
            } catch (IOException readOnly) {
                return LockStatus.unusable(String.valueOf(readOnly.getMessage()));
            }
        }
        return LockStatus.FREE;
    }

    private static BasicFileAttributes attributes(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    }
}
