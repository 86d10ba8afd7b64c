package io.kanban.format.summary;

import io.kanban.Board;
import io.kanban.Run;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.LiveFiles;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.RunOrigin;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** A run's output: a file on the host that ran it, and its end in the board for the others. */
public final class RunLog {
    private static final int BLOCK = 16_384;

    private final BoardInternals board;
    private final Run run;
    private final boolean here;

    private RunLog(BoardInternals board, Run run) {
        this.board = board;
        this.run = run;
        this.here = !board.site().spansHosts()
                || !RunOrigin.byDispatcher(run)
                || board.supervision().ranHere(run.id());
    }

    public static RunLog of(Board board, Run run) {
        return new RunLog(BoardInternals.of(board), run);
    }

    /** Whether the log, if the run has one, is on this host. A run that no dispatcher started has none on any host. */
    public boolean isHere() {
        return here;
    }

    /** Where this host keeps the log. The file need not exist. */
    public Path file() {
        return board.site().logFile(run.taskId(), run.number());
    }

    /** Opens {@link #file} for reading. */
    public FileChannel open() throws IOException {
        return FileChannel.open(LiveFiles.requireOther(board.site().stateDirectory(), file()));
    }

    /** The end of the log as the board stored it. */
    public Optional<String> stored() {
        return board.supervision().storedLogTail(run.id());
    }

    /** The last lines, from wherever they are to be had, with an ellipsis if {@code maxBytes} cut into one. */
    public Optional<String> tail(int lines, int maxBytes) {
        if (here) {
            try (FileChannel file = open()) {
                long floor = Math.max(0, file.size() - maxBytes);
                long start = startOfLastLines(file, lines, floor);
                String text = new String(
                        Channels.newInputStream(file.position(start)).readNBytes(maxBytes), StandardCharsets.UTF_8);
                return Optional.of(start > 0 && start == floor ? "…" + text : text)
                        .filter(tail -> !tail.isBlank());
            } catch (NoSuchFileException noLog) {
                // The board may still have its end.
            } catch (IOException failure) {
                return Optional.of("[cannot read " + file() + ": " + FileErrors.reason(failure) + "]");
            }
        }
        return stored().map(text -> lastLines(text, lines)).filter(tail -> !tail.isBlank());
    }

    /** Where the last lines begin, found from the end and no earlier than {@code floor}. */
    public static long startOfLastLines(FileChannel file, int lines, long floor) throws IOException {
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

    public static String lastLines(String text, int lines) {
        int start = text.length();
        for (int left = lines; left > 0 && start > 0; left--) {
            start = text.lastIndexOf('\n', start - 2) + 1;
        }
        return text.substring(start);
    }
}
