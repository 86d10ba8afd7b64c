package io.kanban.internal.engine.summary;

import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.LiveFiles;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.RunOrigin;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.StoredLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a run's log from this host's file, or its end from the board. It never holds a whole file in memory. */
public final class LogView implements RunLog {
    private static final int BLOCK = 16_384;

    private final Supervision supervision;
    private final long runId;
    private final Path stateDirectory;
    private final Path path;
    private final boolean elsewhere;

    public LogView(Supervision supervision, BoardLocation location, Run run) {
        this.supervision = supervision;
        runId = run.id();
        stateDirectory = location.stateDirectory();
        path = location.logFile(run.taskId(), run.number());
        elsewhere = location.spansHosts() && RunOrigin.byDispatcher(run) && !supervision.ranHere(runId);
    }

    @Override
    public boolean isOnAnotherHost() {
        return elsewhere;
    }

    @Override
    public Optional<SeekableByteChannel> open() throws IOException {
        return openFile().map(file -> file);
    }

    @Override
    public Optional<SeekableByteChannel> open(int lines) throws IOException {
        Checks.atLeast("the number of lines", lines, 0);
        FileChannel file = openFile().orElse(null);
        if (file == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(file.position(startOfLastLines(file, lines, 0)));
        } catch (IOException failed) {
            file.close();
            throw failed;
        }
    }

    @Override
    public Optional<String> storedTail() {
        return supervision.storedLogTail(runId);
    }

    @Override
    public Optional<String> storedTail(int lines) {
        Checks.atLeast("the number of lines", lines, 0);
        return storedTail().map(text -> StoredLog.lastLines(text, lines));
    }

    @Override
    public Optional<String> tail(int lines, int maxBytes) {
        Checks.atLeast("the number of lines", lines, 0);
        Checks.atLeast("the number of bytes", maxBytes, 1);
        try (FileChannel file = openFile().orElse(null)) {
            Optional<String> text = file == null ? storedTail(lines) : Optional.of(tailOf(file, lines, maxBytes));
            return text.filter(tail -> !tail.isBlank());
        } catch (IOException failure) {
            return Optional.of("[cannot read " + path + ": " + FileErrors.reason(failure) + "]");
        }
    }

    private Optional<FileChannel> openFile() throws IOException {
        try {
            return elsewhere
                    ? Optional.empty()
                    : Optional.of(FileChannel.open(LiveFiles.requireOther(stateDirectory, path)));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        }
    }

    private static String tailOf(FileChannel file, int lines, int maxBytes) throws IOException {
        long floor = Math.max(0, file.size() - maxBytes);
        long start = startOfLastLines(file, lines, floor);
        String text =
                new String(Channels.newInputStream(file.position(start)).readNBytes(maxBytes), StandardCharsets.UTF_8);
        return start > 0 && start == floor ? "…" + text : text;
    }

    /** Where the last lines begin, found from the end and no earlier than {@code floor}. */
    private static long startOfLastLines(FileChannel file, int lines, long floor) throws IOException {
        long size = file.size();
        if (lines == 0) {
            return size;
        }
        int wanted = lines;
        ByteBuffer block = ByteBuffer.allocate(BLOCK);
        // The last byte belongs to the last line, whether or not it is a line feed.
        for (long end = size - 1; end > floor; end -= BLOCK) {
            long start = Math.max(floor, end - BLOCK);
            int read = file.read(block.clear().limit((int) (end - start)), start);
            for (int i = read - 1; i >= 0; i--) {
                if (block.get(i) == '\n' && --wanted == 0) {
                    return start + i + 1;
                }
            }
        }
        return floor;
    }
}
