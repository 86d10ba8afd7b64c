package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.Executables;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.Pause;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.LogCopier;
import io.kanban.internal.process.RunFile;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An attempt's log. The keeper's copier appends to it, because a pipe to the dispatcher would end with the dispatcher.
 * So the cap is kept by cutting the middle out of the file in place, which its writers do not notice.
 */
public final class AttemptLog {
    static final long CAP = 64L << 20;

    private static final Logger LOG = LoggerFactory.getLogger(AttemptLog.class);
    private static final long HEAD = 16L << 20;
    /** Small, because each cut writes the tail to the disk that the board syncs to. */
    private static final long TAIL = 8L << 20;

    private static final long BLOCKS = 1L << 20;
    private static final int CATCH_UPS = 64;

    /** A copier that was stopped, or that a daemon floods, must not hold the task. */
    private static final long COPIER_PATIENCE_MILLIS = 10_000;

    private final File file;
    private final boolean ofWorker;
    private final ProblemLog complaints = new ProblemLog(LOG);
    private boolean canCollapse = true;
    private long lastLength;
    private long cutBytes;

    AttemptLog(Path file) {
        this(file, true);
    }

    private AttemptLog(Path file, boolean ofWorker) {
        this.file = file.toFile();
        this.ofWorker = ofWorker;
    }

    /** The dispatcher's own log, which has the same cap. */
    public static AttemptLog ofDispatcher(Path file) {
        return new AttemptLog(file, false);
    }

    String path() {
        return file.getPath();
    }

    boolean exists() {
        return file.exists();
    }

    void makeDirectory() throws IOException {
        File directory = Objects.requireNonNull(file.getParentFile());
        if (!directory.mkdir() && !directory.isDirectory()) {
            // For the error, which names the cause.
            Files.createDirectory(directory.toPath());
        }
    }

    /** Returns once all that the command's processes wrote is in the file. Call it when they are gone. */
    void awaitOutput(RunFile.@Nullable Phase phase, Pause pause) throws InterruptedException {
        RunFile.Exit exit = phase == null ? null : phase.exit();
        if (phase == null || exit == null) {
            return;
        }
        LogCopier copier = new LogCopier(exit.copierPid(), phase.keeper());
        long giveUpAt = MonotonicClock.now() + COPIER_PATIENCE_MILLIS;
        for (long millis = 1; copier.isBehind() && MonotonicClock.now() < giveUpAt; millis = Math.min(2 * millis, 50)) {
            pause.pause(millis);
        }
    }

    /** Adds a line from the dispatcher. */
    void note(String text) {
        String before = tail(1).isEmpty() || tail(1).equals("\n") ? "" : "\n";
        try {
            makeDirectory();
            try (OutputStream out = new FileOutputStream(file, true)) {
                out.write((before + line(text)).getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException failed) {
            complaints.raise("cannot write " + file + ": " + ProblemLog.describe(failed));
        }
    }

    static String line(String note) {
        return "[kanban] " + note + "\n";
    }

    /** The last bytes as text; empty if they cannot be read. */
    String tail(int most) {
        try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
            byte[] bytes = new byte[(int) Math.min(most, in.length())];
            in.seek(in.length() - bytes.length);
            in.readFully(bytes);
            return new String(bytes, StandardCharsets.UTF_8).replace('\0', '\uFFFD');
        } catch (IOException unreadable) {
            return "";
        }
    }

    /** Keeps the cap, and returns whether the log grows so fast that the next look should come soon. */
    public boolean keepCap(boolean hasWriters) {
        long length = file.length();
        boolean flooding = length - lastLength > BLOCKS / 4;
        if (length < lastLength && ofWorker && file.exists()) {
            note("earlier output is gone: something emptied the log");
        }
        if (length > CAP) {
            try {
                cut(length, hasWriters);
            } catch (IOException failed) {
                complaints.raise("cannot cut " + file + ": " + ProblemLog.describe(failed));
            }
            length = file.length();
        }
        lastLength = length;
        return flooding;
    }

    private void cut(long length, boolean hasWriters) throws IOException {
        long removed = (length - HEAD - TAIL) / BLOCKS * BLOCKS;
        canCollapse = canCollapse && hasWriters && collapse(removed);
        try (RandomAccessFile log = new RandomAccessFile(file, "rw")) {
            if (!canCollapse) {
                shift(log, removed);
            }
            cutBytes += removed;
            String marker = "\n" + line("at least " + (cutBytes >> 20) + " MiB cut here: a log keeps at most 64 MiB");
            log.seek(HEAD);
            log.write(marker.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Atomic against writers, but only on ext4, XFS and a few others. */
    private boolean collapse(long bytes) {
        try {
            Process fallocate = new ProcessBuilder(
                            Executables.tool("fallocate").orElse("fallocate"),
                            "--collapse-range",
                            "--offset=" + HEAD,
                            "--length=" + bytes,
                            file.getPath())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return fallocate.onExit().join().exitValue() == 0;
        } catch (IOException missing) {
            return false;
        }
    }

    /** Moves the tail down and truncates. A write that lands between the last read and the truncation is lost. */
    private static void shift(RandomAccessFile log, long bytes) throws IOException {
        byte[] buffer = new byte[1 << 18];
        long from = HEAD + bytes;
        long giveUpAt = log.length() + (long) CATCH_UPS * buffer.length;
        int read;
        do {
            log.seek(from);
            read = log.read(buffer);
            if (read > 0) {
                log.seek(from - bytes);
                log.write(buffer, 0, read);
                from += read;
            }
        } while (read > 0 && from < giveUpAt);
        if (read > 0) {
            log.write(("\n" + line("more cut here")).getBytes(StandardCharsets.UTF_8));
        }
        log.setLength(read > 0 ? log.getFilePointer() : from - bytes);
    }
}
