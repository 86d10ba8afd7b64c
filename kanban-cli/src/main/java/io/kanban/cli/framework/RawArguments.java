package io.kanban.cli.framework;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Detects arguments that are not valid UTF-8. Java replaces bad bytes with U+FFFD, which would silently change a file
 * name, or make two different keys equal. This class replaces them with an unpaired surrogate instead. The board
 * rejects that in any value that it must store exactly, and cleans it up in an error message.
 */
public final class RawArguments {
    private static final char REPLACEMENT = 0xFFFD;

    private RawArguments() {}

    public static String decode(byte[] argument) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(Character.MAX_LOW_SURROGATE))
                    .decode(ByteBuffer.wrap(argument))
                    .toString();
        } catch (CharacterCodingException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** This process's arguments, read again from {@code /proc} if Java may have replaced some of their bytes. */
    public static List<String> of(String[] decoded) {
        if (String.join("", decoded).indexOf(REPLACEMENT) < 0) {
            return List.of(decoded);
        }
        try {
            List<String> all = List.of(
                    decode(Files.readAllBytes(Path.of("/proc/self/cmdline"))).split("\0", -1));
            // Each word ends in a NUL, and the JVM's own come first.
            int end = all.size() - 1;
            return end < decoded.length ? List.of(decoded) : all.subList(end - decoded.length, end);
        } catch (IOException noProc) {
            return List.of(decoded);
        }
    }
}
