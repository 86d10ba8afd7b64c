package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.process.Executables;
import io.kanban.internal.process.LiveFiles;
import io.kanban.internal.process.LogCopier;
import io.kanban.internal.process.Pause;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.BoardLocation;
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
 * An attempt's log file. Output reaches it without passing through the dispatcher, so that workers can outlive the
 * dispatcher. The size limit is therefore enforced afterwards, by cutting the middle out of the file in place.
 */
public final class AttemptLog {
    static final long CAP = 64L << 20;

    private static final Logger LOG = LoggerFactory.getLogger(AttemptLog.class);
    private static final long HEAD = 16L << 20;
    /** Kept small, because a cut may rewrite the tail on the same disk that the board syncs to. */
    private static final long TAIL = 8L << 20;

    private static final long BLOCKS = 1L << 20;
    private static final int CATCH_UPS = 64;

    /** Bounds the wait for the copier, which may have been stopped, or be flooded by a daemon that the job left. */
    private static final long COPIER_PATIENCE_MILLIS = 10_000;

    private final Path stateDirectory;
    private final File file;
    private final boolean ofWorker;
    private final ProblemLog problems = new ProblemLog(LOG);
    private boolean canCollapse = true;
    private long lastLength;
    private long cutBytes;

    AttemptLog(BoardLocation boardLocation, DispatcherSettings settings, long taskId, int runNumber) {
        this(boardLocation.stateDirectory(), settings.logFile(boardLocation, taskId, runNumber), true);
    }

    private AttemptLog(Path stateDirectory, Path file, boolean ofWorker) {
        this.stateDirectory = stateDirectory;
        this.file = file.toFile();
        this.ofWorker = ofWorker;
    }

    /** The dispatcher's own log, which has the same cap. */
    public static AttemptLog ofDispatcher(Path file) {
        return new AttemptLog(file.resolveSibling(""), file, false);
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
            // Try again with the call that says why it fails.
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
            try (OutputStream out = new FileOutputStream(checkedFile(), true)) {
                out.write((before + line(text)).getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException failed) {
            problems.raise("cannot write " + file + ": " + ProblemLog.describe(failed));
        }
    }

    static String line(String note) {
        return "[kanban] " + note + "\n";
    }

    /** The last bytes as text; empty if they cannot be read. */
    String tail(int most) {
        try (RandomAccessFile in = new RandomAccessFile(checkedFile(), "r")) {
            byte[] bytes = new byte[(int) Math.min(most, in.length())];
            in.seek(in.length() - bytes.length);
            in.readFully(bytes);
            return new String(bytes, StandardCharsets.UTF_8).replace('\0', '\uFFFD');
        } catch (IOException unreadable) {
            return "";
        }
    }

    /** Cuts the log if it is over the limit. Returns true if it grows so fast that it should be checked again soon. */
    public boolean enforceLimit(boolean hasWriters) {
        long length = file.length();
        boolean flooding = length - lastLength > BLOCKS / 4;
        if (length < lastLength && ofWorker && file.exists()) {
            note("earlier output is gone: something emptied the log");
        }
        if (length > CAP) {
            try {
                cut(length, hasWriters);
            } catch (IOException failed) {
                problems.raise("cannot cut " + file + ": " + ProblemLog.describe(failed));
            }
            length = file.length();
        }
        lastLength = length;
        return flooding;
    }

    private File checkedFile() throws IOException {
        return LiveFiles.requireOther(stateDirectory, file.toPath()).toFile();
    }

    private void cut(long length, boolean hasWriters) throws IOException {
        long removed = (length - HEAD - TAIL) / BLOCKS * BLOCKS;
        File checked = checkedFile();
        canCollapse = canCollapse && hasWriters && collapse(removed);
        try (RandomAccessFile log = new RandomAccessFile(checked, "rw")) {
            if (!canCollapse) {
                shift(log, removed);
            }
            cutBytes += removed;
            String marker = "\n" + line("at least " + (cutBytes >> 20) + " MiB cut here: a log keeps at most 64 MiB");
            log.seek(HEAD);
            log.write(marker.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Removes the range with fallocate. That is safe against concurrent writes, but needs ext4, XFS or the like. */
    private boolean collapse(long bytes) {
        try {
            Process fallocate = ChildProcesses.start(new ProcessBuilder(
                            Executables.tool("fallocate").orElse("fallocate"),
                            "--collapse-range",
                            "--offset=" + HEAD,
                            "--length=" + bytes,
                            file.getPath())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD));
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
