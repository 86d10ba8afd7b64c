package io.kanban.internal.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The fields of {@code /proc/PID/stat} that are needed to tell which attempt a process belongs to.
 *
 * @param start clock ticks since boot
 * @param loading whether it is in the middle of an exec, when its environment reads as empty
 * @param asleep whether it waits for an event such as input, and not for a processor or the disk
 */
record ProcStat(long pid, long parent, long session, long start, boolean loading, boolean asleep) {
    private static final int STATE = 0;
    private static final int PARENT = 1;
    private static final int SESSION = 3;
    private static final int FLAGS = 6;
    private static final int THREADS = 17;
    private static final int START_TICKS = 19;
    private static final int START_OF_CODE = 23;
    private static final long EXITING_OR_KERNEL_THREAD = 0x4 | 0x200000;

    /** Empty for a zombie, and if there is no such process. A probe that fails throws. */
    static Optional<ProcStat> ofLive(long pid) throws IOException {
        String stat;
        try {
            stat = read("/proc/" + pid + "/stat");
        } catch (IOException failed) {
            // The hidepid mount option hides other users' processes. Process 1 always exists, so if we can see it,
            // nothing is hidden and this process is really gone.
            if (Files.notExists(Path.of("/proc/" + pid)) && Files.exists(Path.of("/proc/1"))) {
                return Optional.empty();
            }
            throw failed;
        }
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", START_OF_CODE + 2);
        if (fields.length <= START_OF_CODE) {
            throw new IOException("short read of /proc/" + pid + "/stat");
        }
        // A process whose main thread has ended shows as a zombie while its other threads run.
        if (fields[STATE].equals("X") || (fields[STATE].equals("Z") && Long.parseLong(fields[THREADS]) <= 1)) {
            return Optional.empty();
        }
        return Optional.of(new ProcStat(
                pid,
                Long.parseLong(fields[PARENT]),
                Long.parseLong(fields[SESSION]),
                Long.parseLong(fields[START_TICKS]),
                fields[START_OF_CODE].equals("0") && (Long.parseLong(fields[FLAGS]) & EXITING_OR_KERNEL_THREAD) == 0,
                fields[STATE].equals("S")));
    }

    /** The newest pid of this namespace, or -1. */
    static long lastPid() {
        try {
            String load = read("/proc/loadavg").strip();
            return Long.parseLong(load.substring(load.lastIndexOf(' ') + 1));
        } catch (IOException | NumberFormatException unknown) {
            return -1;
        }
    }

    /** The current time in the unit of {@link #start}, or 0 if it cannot be read. */
    static long ticksNow() {
        try {
            String uptime = read("/proc/uptime");
            return ticks(uptime.substring(0, Math.max(0, uptime.indexOf(' '))));
        } catch (IOException | NumberFormatException unknown) {
            return 0;
        }
    }

    /** The kernel prints uptime in hundredths of a second, which are its clock ticks. */
    static long ticks(String uptime) {
        return Long.parseLong(uptime.replace(".", ""));
    }

    static String read(String file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            // A /proc/sys file gives its value to the first read only, so that read must be large enough.
            byte[] buffer = new byte[2048];
            return new String(buffer, 0, Math.max(0, in.read(buffer)), StandardCharsets.ISO_8859_1);
        }
    }

    ProcessIdentity identity() {
        return Processes.local(pid, start);
    }
}
