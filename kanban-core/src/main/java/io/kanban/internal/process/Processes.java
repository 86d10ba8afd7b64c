package io.kanban.internal.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Identifies and probes the processes of this machine. */
public final class Processes {
    private static final String UNKNOWN = "-";
    private static final Path PROC = Path.of("/proc");
    private static final boolean HAS_PROC = Files.isReadable(PROC.resolve("self/stat"));
    private static final String BOOT_ID = kernelValue("random/boot_id").orElse(UNKNOWN);
    private static final String PID_NAMESPACE = pidNamespace();
    private static final int STATE = 0;
    private static final int THREADS = 17;
    private static final int START_TICKS = 19;

    private Processes() {}

    /** The identity of a live process; empty if there is none, or it cannot be seen. */
    public static Optional<ProcessIdentity> identify(long pid) {
        try {
            return startOf(pid).map(start -> new ProcessIdentity(BOOT_ID, PID_NAMESPACE, pid, start));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** This process. */
    public static ProcessIdentity current() {
        long pid = ProcessHandle.current().pid();
        return identify(pid).orElse(new ProcessIdentity(BOOT_ID, "unseen", pid, 0));
    }

    /** Whether the process was recorded under another boot, of this machine or of another. */
    public static boolean fromAnotherBoot(ProcessIdentity process) {
        return !BOOT_ID.equals(UNKNOWN)
                && !process.bootId().equals(UNKNOWN)
                && !process.bootId().equals(BOOT_ID);
    }

    /** A zombie and a reused pid are dead. Another boot, another PID namespace and a failed probe are unknown. */
    public static Liveness probe(ProcessIdentity process) {
        if (!process.bootId().equals(BOOT_ID) || !process.pidNamespace().equals(PID_NAMESPACE)) {
            return Liveness.UNKNOWN;
        }
        try {
            Optional<Long> start = startOf(process.pid());
            if (start.isEmpty()) {
                return Liveness.DEAD;
            }
            // Without /proc the start time follows the wall clock, so a mismatch proves nothing.
            return start.get() == process.start() ? Liveness.ALIVE : HAS_PROC ? Liveness.DEAD : Liveness.UNKNOWN;
        } catch (IOException unreadable) {
            return Liveness.UNKNOWN;
        }
    }

    /** For display only: a machine's name can change while its processes live. */
    public static String hostName() {
        return kernelValue("hostname").orElseGet(() -> {
            try {
                return InetAddress.getLocalHost().getHostName();
            } catch (IOException unnamed) {
                return "localhost";
            }
        });
    }

    private static Optional<Long> startOf(long pid) throws IOException {
        if (!HAS_PROC) {
            return ProcessHandle.of(pid)
                    .map(handle ->
                            handle.info().startInstant().orElse(Instant.EPOCH).toEpochMilli());
        }
        Path directory = PROC.resolve(Long.toString(pid));
        String stat;
        try {
            stat = read(directory.resolve("stat"));
        } catch (IOException failed) {
            // hidepid makes other users' processes look absent; init is always there, so it tells the two apart.
            if (Files.notExists(directory) && Files.exists(PROC.resolve("1"))) {
                return Optional.empty();
            }
            throw failed;
        }
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        if (fields.length <= START_TICKS) {
            throw new IOException("short read of " + directory);
        }
        // A process whose main thread has ended shows as a zombie while its other threads run.
        boolean ended =
                fields[STATE].equals("X") || (fields[STATE].equals("Z") && Long.parseLong(fields[THREADS]) <= 1);
        return ended ? Optional.empty() : Optional.of(Long.parseLong(fields[START_TICKS]));
    }

    private static Optional<String> kernelValue(String name) {
        try {
            return Optional.of(read(PROC.resolve("sys/kernel").resolve(name)).strip());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private static String read(Path file) throws IOException {
        try (InputStream in = new FileInputStream(file.toFile())) {
            // A /proc/sys file gives its value to the first read only, so that read must be large enough.
            byte[] buffer = new byte[2048];
            return new String(buffer, 0, Math.max(0, in.read(buffer)), StandardCharsets.ISO_8859_1);
        }
    }

    private static String pidNamespace() {
        try {
            return Files.readSymbolicLink(PROC.resolve("self/ns/pid")).toString();
        } catch (IOException absent) {
            return UNKNOWN;
        }
    }
}
