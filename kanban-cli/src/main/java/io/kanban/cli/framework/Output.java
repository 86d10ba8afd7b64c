package io.kanban.cli.framework;

import io.kanban.format.json.Json;
import io.kanban.format.text.Style;
import io.kanban.internal.files.FileErrors;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;

/**
 * A command's stdout or stderr, in UTF-8. It escapes nothing: pass users' text through
 * {@link io.kanban.format.text.SafeText}.
 *
 * <p>Stdout is buffered until {@link #flush} or the command's end, and a failed write ends the command with
 * {@link Lost}. Stderr is written at once, and a failed write is ignored, since there is nowhere left to report it.
 */
public final class Output {
    /** Moves the cursor to the start of its line and clears the line. */
    public static final String ERASE_LINE = "\r\033[K";

    private final Invocation invocation;
    private final boolean data;
    private final OutputStream buffer;
    private @Nullable Style style;

    /**
     * Thrown when stdout cannot be written. Commands should let it propagate, and {@code Cli} chooses the exit code.
     */
    public static final class Lost extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Lost(IOException cause) {
            super(FileErrors.reason(cause), cause);
        }

        /** Whether the reader merely closed the pipe, as {@code head} does, which is not an error. */
        public boolean readerLeft() {
            String reason = String.valueOf(getMessage());
            return reason.contains("Broken pipe") || reason.equals(brokenPipeInThisLocale());
        }

        /** Java gives no errno, only its translated text, so this breaks a pipe to learn that text. */
        private static @Nullable String brokenPipeInThisLocale() {
            try {
                Pipe pipe = Pipe.open();
                pipe.source().close();
                try (Pipe.SinkChannel sink = pipe.sink()) {
                    sink.write(ByteBuffer.allocate(1));
                }
                return null;
            } catch (IOException broken) {
                return broken.getMessage();
            }
        }
    }

    private Output(Invocation invocation, boolean data) {
        this.invocation = invocation;
        this.data = data;
        this.buffer = new BufferedOutputStream(
                new Guarded(data ? invocation.out() : invocation.err()), data ? 32_768 : 2_048);
    }

    static Output stdout(Invocation invocation) {
        return new Output(invocation, true);
    }

    static Output stderr(Invocation invocation) {
        return new Output(invocation, false);
    }

    public boolean isTerminal() {
        return data ? invocation.terminal().onStdout() : invocation.terminal().onStderr();
    }

    /** Whether this is a terminal that understands escape sequences, for colour and for moving the cursor. */
    public boolean takesEscapes() {
        return isTerminal() && !"dumb".equals(invocation.variable("TERM"));
    }

    /** The columns that a line may fill: the window's, or without limit where there is none. */
    public int width() {
        return isTerminal() ? invocation.terminal().width() : Integer.MAX_VALUE;
    }

    /** Colours on a terminal, unless {@code NO_COLOR} is set or the terminal is dumb. */
    public Style style() {
        if (style == null) {
            style = invocation.variable("NO_COLOR") == null && takesEscapes() ? Style.COLOUR : Style.PLAIN;
        }
        return style;
    }

    public void line(String text) {
        print(text + "\n");
    }

    public void print(String text) {
        try {
            buffer.write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new Lost(failure);
        }
        flushNotices();
    }

    /** Writes one JSON value on a line of its own. */
    public void json(Consumer<JsonGenerator> value) {
        write(value);
        print("\n");
    }

    /** Writes one JSON array, an element at a time. If reading them fails, the array is left open and so invalid. */
    public <T> void jsonArray(Stream<? extends T> elements, BiConsumer<JsonGenerator, T> shape) {
        json(out -> {
            out.writeStartArray();
            elements.forEachOrdered(element -> shape.accept(out, element));
            out.writeEndArray();
        });
    }

    /** Writes each element as a JSON value on a line of its own. */
    public <T> void jsonLines(Stream<? extends T> elements, BiConsumer<JsonGenerator, T> shape) {
        write(out -> elements.forEachOrdered(element -> {
            shape.accept(out, element);
            out.writeRaw('\n');
        }));
        flushNotices();
    }

    private void write(Consumer<JsonGenerator> values) {
        try (JsonGenerator generator = Json.generator(buffer)) {
            values.accept(generator);
        } catch (JacksonException wrapped) {
            throw wrapped.getCause() instanceof Lost lost ? lost : wrapped;
        }
    }

    /** For raw bytes. Closing it only flushes it. */
    public OutputStream stream() {
        return buffer;
    }

    public void flush() {
        try {
            buffer.flush();
        } catch (IOException failure) {
            throw new Lost(failure);
        }
    }

    private void flushNotices() {
        if (!data) {
            flush();
        }
    }

    /**
     * Turns a failed write into {@link Lost}, so that callers cannot mistake it for an I/O error on some other file.
     */
    private final class Guarded extends OutputStream {
        private final OutputStream target;

        Guarded(OutputStream target) {
            this.target = target;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                target.write(bytes, offset, length);
                target.flush();
            } catch (IOException failure) {
                if (data) {
                    throw new Lost(failure);
                }
            }
        }
    }
}
