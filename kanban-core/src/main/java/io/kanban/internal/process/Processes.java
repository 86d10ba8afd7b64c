package io.kanban.internal.process;

import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Identifies and probes the processes of this machine. */
public final class Processes {
    private static final String UNKNOWN = "-";
    private static final String FIRST_NAMESPACE = "pid:[4026531836]";
    private static final Path PROC = Path.of("/proc");
    static final boolean HAS_PROC = Files.isReadable(PROC.resolve("self/stat"));
    private static final String BOOT_ID = kernelValue("random/boot_id").orElse(UNKNOWN);
    private static final String PID_NAMESPACE = pidNamespace();

    private Processes() {}

    /** The identity of a live process; empty if there is none, or it cannot be seen. */
    public static Optional<ProcessIdentity> identify(long pid) {
        try {
            return startOf(pid).map(start -> local(pid, start));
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

    /** Whether the process was recorded under this boot and in this PID namespace, so that its pid has a meaning. */
    public static boolean isVisible(ProcessIdentity process) {
        return process.bootId().equals(BOOT_ID) && process.pidNamespace().equals(PID_NAMESPACE);
    }

    /** Sends TERM, or KILL if forced, unless the pid has passed to another process. */
    public static void signal(ProcessIdentity process, boolean force) {
        // Get the handle before probing. If the pid is reused after that, the handle refuses to signal the new process.
        ProcessHandle.of(process.pid())
                .filter(handle -> probe(process) == Liveness.ALIVE)
                .ifPresent(force ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
    }

    static ProcessIdentity local(long pid, long start) {
        return new ProcessIdentity(BOOT_ID, PID_NAMESPACE, pid, start);
    }

    /**
     * A zombie or a reused pid counts as dead. It is unknown for another boot or PID namespace, or if the probe fails.
     */
    public static Liveness probe(ProcessIdentity process) {
        if (!isVisible(process)) {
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

    /**
     * Like {@link #probe}, but where {@code /proc} hides processes it asks whether the pid can be signalled. That starts
     * a shell, so it is not for use inside a transaction.
     */
    public static Liveness probeClosely(ProcessIdentity process) {
        Liveness seen = probe(process);
        if (seen != Liveness.UNKNOWN || !isVisible(process)) {
            return seen;
        }
        ProcessBuilder kill = new ProcessBuilder("/bin/sh", "-c", "kill -0 " + process.pid()).redirectErrorStream(true);
        kill.environment().clear();
        try (InputStream answer = ChildProcesses.start(kill).getInputStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.ISO_8859_1).contains("No such process")
                    ? Liveness.DEAD
                    : seen;
        } catch (IOException noShell) {
            return seen;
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
        return ProcStat.ofLive(pid).map(ProcStat::start);
    }

    private static Optional<String> kernelValue(String name) {
        try {
            return Optional.of(ProcStat.read("/proc/sys/kernel/" + name).strip());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private static String pidNamespace() {
        String name;
        try {
            name = Files.readSymbolicLink(PROC.resolve("self/ns/pid")).toString();
        } catch (IOException absent) {
            return UNKNOWN;
        }
        // A restarted container often reuses its namespace number, so add the start time of its process 1.
        return name.equals(FIRST_NAMESPACE) ? name : name + identifyInit();
    }

    private static String identifyInit() {
        try {
            return ProcStat.ofLive(1).map(init -> "@" + init.start()).orElse("");
        } catch (IOException hidden) {
            return "";
        }
    }

    /** The name that events record for a process with this environment. */
    public static String userName(Map<String, String> environment) {
        String user = environment.getOrDefault("USER", "");
        return Checks.storable(
                user.isBlank() ? System.getProperty("user.name", "unknown") : user, Checks.MAX_NAME_CHARS);
    }
}
