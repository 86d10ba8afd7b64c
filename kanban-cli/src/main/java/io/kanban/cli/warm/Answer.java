package io.kanban.cli.warm;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * What the launcher is sent, as frames: a character for the kind, the length in nine digits, and that many bytes. The
 * kinds 1 and 2 are output for that descriptor, in the order written, and escaped for {@code printf %b} because bash
 * cannot hold every byte. The launcher prints nothing before an {@link Ending}, or before a frame of kind {@code w},
 * which says that the command is still waiting.
 */
final class Answer {
    /** bash takes longer to read more output than this than to start a JVM. */
    static final int MOST_KEPT_BYTES = 512 << 10;

    /** The last frame: what the launcher is to do next. */
    enum Ending {
        /** Print the output, and exit with the code that the frame holds. */
        EXIT('x'),
        /** Start a JVM. */
        DECLINED('d'),
        /** Read the file that the frame names, and send the command again. */
        INPUT('i'),
        /** Run the step whose key the frame holds, and send the command again. */
        STEP('r'),
        /** The same, without passing the program's output on. */
        QUIET_STEP('q'),
        /** Wait to be killed. */
        HOLD('h');

        private final char kind;

        Ending(char kind) {
            this.kind = kind;
        }
    }

    private final OutputStream launcher;
    private final ByteArrayOutputStream frames = new ByteArrayOutputStream();

    Answer(OutputStream launcher) {
        this.launcher = launcher;
    }

    /** A number as the launcher reads it. A fixed width lets bash read it in one call. */
    static String digits(long number) {
        return Long.toString(1_000_000_000 + Math.min(number, 999_999_999)).substring(1);
    }

    synchronized void add(int descriptor, byte[] bytes, int offset, int length) {
        ByteArrayOutputStream escaped = new ByteArrayOutputStream(length);
        int plainFrom = offset;
        for (int i = offset; i < offset + length; i++) {
            String escape = escapeOf(bytes[i]);
            if (!escape.isEmpty()) {
                escaped.write(bytes, plainFrom, i - plainFrom);
                escaped.writeBytes(escape.getBytes(StandardCharsets.US_ASCII));
                plainFrom = i + 1;
            }
        }
        escaped.write(bytes, plainFrom, offset + length - plainFrom);
        if (length > 0) {
            frame(Character.forDigit(descriptor, 10), escaped.toByteArray());
        }
    }

    /** Old versions of bash use the bytes 1 and 127 as marks of their own. */
    private static String escapeOf(byte value) {
        return switch (value) {
            case 0 -> "\\x00";
            case 1 -> "\\x01";
            case 127 -> "\\x7f";
            case '\\' -> "\\\\";
            default -> "";
        };
    }

    synchronized boolean isFull() {
        return frames.size() > MOST_KEPT_BYTES;
    }

    synchronized void send() throws IOException {
        try {
            frames.writeTo(launcher);
        } finally {
            frames.reset();
        }
    }

    synchronized void stillWaiting() throws IOException {
        frame('w', new byte[] {'-'});
        send();
    }

    /** {@code text} is not empty, since bash would not read a count of zero at once. */
    synchronized void end(Ending ending, String text) throws IOException {
        if (ending != Ending.EXIT) {
            frames.reset();
        }
        frame(ending.kind, text.getBytes(StandardCharsets.UTF_8));
        send();
    }

    private void frame(char kind, byte[] bytes) {
        frames.writeBytes((kind + digits(bytes.length)).getBytes(StandardCharsets.US_ASCII));
        frames.writeBytes(bytes);
    }
}
