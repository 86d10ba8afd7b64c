package io.kanban.cli.warm;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * A command's output, in the order written. Each chunk is a line "DESCRIPTOR LENGTH" and then its bytes, where length 0
 * stands for a NUL byte. The last line is "end" and the exit code, or "end declined" if nothing was run.
 */
final class Answer {
    private final ByteArrayOutputStream frames = new ByteArrayOutputStream();

    static byte[] declined() {
        return new Answer().end("declined");
    }

    OutputStream stream(int descriptor) {
        return new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                int start = offset;
                while (start < offset + length) {
                    int end = start;
                    while (end < offset + length && bytes[end] != 0) {
                        end++;
                    }
                    line(descriptor + " " + (end - start));
                    frames.write(bytes, start, end - start);
                    start = Math.max(end, start + 1);
                }
            }
        };
    }

    int size() {
        return frames.size();
    }

    byte[] exit(int code) {
        return end(Integer.toString(code));
    }

    private byte[] end(String outcome) {
        line("end " + outcome);
        return frames.toByteArray();
    }

    private void line(String text) {
        frames.writeBytes((text + "\n").getBytes(StandardCharsets.US_ASCII));
    }
}
