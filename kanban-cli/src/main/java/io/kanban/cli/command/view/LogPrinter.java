package io.kanban.cli.command.view;

import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.text.SafeText;
import io.kanban.internal.spi.RunOrigin;
import io.kanban.internal.text.StoredLog;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Prints one run's log in bounded memory, all at once or as it grows. */
final class LogPrinter {
    private static final int CHUNK = 65_536;

    private final CommandContext call;
    private final Run run;
    private final RunLog log;
    private final @Nullable Integer tail;
    private final boolean following;
    private final ByteBuffer bytes = ByteBuffer.allocate(CHUNK);
    private final CharsetDecoder decoder =
            StandardCharsets.UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    private long position = -1;
    private long lastSize;
    private boolean midLine;

    LogPrinter(CommandContext call, Run run, @Nullable Integer tail, boolean following) {
        this.call = call;
        this.run = run;
        this.log = call.board().tasks().log(run);
        this.tail = tail;
        this.following = following;
    }

    static void printNone(CommandContext call, long id) {
        call.notice("task " + id + " has not run yet");
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeNumberProperty("task_id", id)
                            .writeNullProperty("attempt")
                            .writeNullProperty("host")
                            .writeNullProperty("source")
                            .writeNullProperty("text")
                            .writeEndObject());
        }
    }

    /** Prints what the log has gained since the last call. */
    void printNew() throws IOException {
        if (RunOrigin.byLibraryWorker(run)) {
            printNewFromBoard();
            return;
        }
        try (SeekableByteChannel file = (position < 0 && tail != null ? log.open(tail) : log.open()).orElse(null)) {
            if (file == null) {
                // The worker has not started, or the run has no log here; printRest tells which.
                call.out().flush();
                return;
            }
            long size = file.size();
            if (position < 0) {
                position = file.position();
            } else if (size < Math.max(position, lastSize)) {
                call.notice("the log reached its cap and its middle was cut, so some output is missing here");
                position = Math.min(position, size);
            }
            lastSize = size;
            if (call.json() && !following) {
                json(
                        "file",
                        new InputStreamReader(
                                Channels.newInputStream(file.position(position)), StandardCharsets.UTF_8));
                return;
            }
            file.position(position);
            for (int read; (read = file.read(bytes)) > 0; position += read) {
                drain(false);
            }
        }
        call.out().flush();
    }

    /** Prints the remainder, or the stored end of a log that is not here. */
    void printRest() throws IOException {
        printNew();
        if (position >= 0) {
            drain(true);
            call.out().flush();
            return;
        }
        boolean handled = RunOrigin.byLibraryWorker(run);
        String stored = handled ? null : (tail == null ? log.storedTail() : log.storedTail(tail)).orElse(null);
        String attempt = "attempt " + run.number() + " of task " + run.taskId();
        if (log.isOnAnotherHost()) {
            call.notice(attempt + " ran on " + run.host() + ", which has its log; "
                    + (stored == null
                            ? "the board stores its end once it is over"
                            : "this is the end that the board stored"));
        } else if (stored != null) {
            call.notice("the log of " + attempt + " is gone; this is the end that the board stored");
        } else if (handled) {
            call.notice(attempt + " has no log: its handler has logged nothing");
        } else {
            call.notice(attempt + " has no log: a claim by hand gets none, and `kanban gc` removes old ones");
        }
        printStored(stored);
    }

    private void printNewFromBoard() {
        String stored = log.storedTail().orElse(null);
        if (stored == null) {
            return;
        }
        StoredLog latest = StoredLog.decode(stored);
        if (position < 0) {
            printStored(tail == null ? stored : StoredLog.lastLines(stored, tail));
        } else if (latest.end() > position) {
            printStored(new String(latest.after(position), StandardCharsets.UTF_8));
        }
        position = Math.max(position, latest.end());
    }

    private void printStored(@Nullable String stored) {
        if (call.json()) {
            json(stored == null ? null : "stored_tail", stored == null ? null : new StringReader(stored));
        } else if (stored != null) {
            call.out().print(call.out().isTerminal() ? SafeText.block(stored) : stored);
            midLine = !stored.isEmpty() && !stored.endsWith("\n");
        }
        call.out().flush();
    }

    /** Ends the log's last line if the worker did not, so that what follows starts on a line of its own. */
    void endLine() {
        if (midLine && !call.json()) {
            call.out().line("");
            call.out().flush();
        }
    }

    /** Until the end, a character that is only partly written stays in the buffer. */
    private void drain(boolean atEnd) throws IOException {
        bytes.flip();
        if (bytes.hasRemaining()) {
            midLine = bytes.get(bytes.limit() - 1) != '\n';
        }
        if (!call.json() && !call.out().isTerminal()) {
            call.out().stream().write(bytes.array(), 0, bytes.limit());
            bytes.clear();
            return;
        }
        CharBuffer chars = CharBuffer.allocate(bytes.remaining());
        decoder.decode(bytes, chars, atEnd);
        bytes.compact();
        String text = chars.flip().toString();
        if (!call.json()) {
            call.out().print(SafeText.block(text));
        } else if (!text.isEmpty()) {
            json("file", new StringReader(text));
        }
    }

    private void json(@Nullable String source, @Nullable Reader text) {
        call.out().json(out -> {
            out.writeStartObject();
            out.writeNumberProperty("task_id", run.taskId());
            out.writeNumberProperty("attempt", run.number());
            out.writeStringProperty("host", run.host());
            out.writeStringProperty("source", source);
            if (text == null) {
                out.writeNullProperty("text");
            } else {
                out.writeName("text").writeString(text, -1);
            }
            out.writeEndObject();
        });
    }
}
