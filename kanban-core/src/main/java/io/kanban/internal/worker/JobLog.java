package io.kanban.internal.worker;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.StoredLog;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The end of what a job has logged, kept in memory so that logging never waits for the board. */
public final class JobLog {
    private static final int MOST_ENTRY_CHARS = 8_192;
    private static final int MOST_FRAMES = 64;
    private static final int MOST_TRACE_BYTES = 32_768;

    private final Deque<Entry> entries = new ArrayDeque<>(0);
    private long writtenBytes;
    private long cutBytes;
    private long storedBytes;

    private record Entry(String text, int bytes) {}

    /** The log at one moment, and how many bytes had been written to it by then. */
    record Snapshot(String text, long writtenBytes) {}

    /** Adds the text, and a line feed if it has none at its end. */
    public void add(String text) {
        String clean = Checks.storable(text, MOST_ENTRY_CHARS);
        String line = clean.endsWith("\n") ? clean : clean + "\n";
        append(new Entry(line, line.getBytes(StandardCharsets.UTF_8).length));
    }

    /** Adds a stack trace, shortened so that it cannot push its own first line out of the log. */
    public void addTrace(Throwable thrown) {
        addTrace(Throwables.stackTrace(thrown)); // That calls the user's code, so it must not hold this log's lock.
    }

    private synchronized void addTrace(String trace) {
        long limit = writtenBytes + MOST_TRACE_BYTES;
        int frames = 0;
        for (Iterator<String> lines = trace.lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            if (writtenBytes >= limit) {
                add("\t... the rest of this stack trace is cut");
                return;
            }
            frames = line.stripLeading().startsWith("at ") ? frames + 1 : 0;
            if (frames <= MOST_FRAMES) {
                add(Checks.storable(line, 4 * Checks.MAX_LINE_CHARS));
            } else if (frames == MOST_FRAMES + 1) {
                add("\t... further frames are cut");
            }
        }
    }

    /** What the board is to keep; null if nothing was logged. */
    synchronized @Nullable String text() {
        return entries.isEmpty() ? null : snapshot().text();
    }

    synchronized boolean hasUnstored() {
        return storedBytes < writtenBytes;
    }

    synchronized Snapshot snapshot() {
        StringBuilder text = new StringBuilder();
        entries.forEach(entry -> text.append(entry.text()));
        return new Snapshot(new StoredLog(cutBytes, text.toString()).encode(), writtenBytes);
    }

    synchronized void stored(Snapshot snapshot) {
        storedBytes = snapshot.writtenBytes();
    }

    private synchronized void append(Entry entry) {
        entries.add(entry);
        writtenBytes += entry.bytes();
        while (writtenBytes - cutBytes > StoredLog.MOST_KEPT_BYTES) {
            cutBytes += entries.remove().bytes();
        }
    }
}
