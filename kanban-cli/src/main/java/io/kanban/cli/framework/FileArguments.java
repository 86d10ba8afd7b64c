package io.kanban.cli.framework;

import io.kanban.InvalidInputException;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.LiveFiles;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens the files that a user names, with {@code -} for stdin. Errors are bad input, and name the argument. */
public final class FileArguments {
    private final CommandContext call;

    FileArguments(CommandContext call) {
        this.call = call;
    }

    /** The file's content as UTF-8 text of at most 1 MiB, byte for byte. */
    public String text(String name, String given) {
        byte[] bytes = bytes(name, given, Checks.MAX_TEXT_BYTES);
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException binary) {
            throw new InvalidInputException(
                    "invalid_input",
                    name + ": " + shown(given) + " is not UTF-8 text",
                    "Encode it as text, or store it with `kanban attach`.");
        }
    }

    /** The file's content. It stops reading as soon as that is past the limit, a whole number of MiB. */
    public byte[] bytes(String name, String given, int limit) {
        try (InputStream in = open(name, given)) {
            byte[] bytes = in.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw Checks.invalid(
                        name + ": " + shown(given) + " is larger than the limit of " + (limit >> 20) + " MiB");
            }
            return bytes;
        } catch (IOException failure) {
            throw unreadable(name, given, failure);
        }
    }

    /** The file as a stream, which the caller closes. */
    public InputStream open(String name, String given) {
        if (given.equals("-")) {
            return new FilterInputStream(call.invocation().in()) {
                @Override
                public void close() {
                    // Stdin belongs to whoever made the invocation.
                }
            };
        }
        Launcher launcher = call.invocation().launcher();
        if (launcher != null) {
            // Only for its checks of the name.
            call.path(name, given);
            return launcher.read(given);
        }
        try {
            return Files.newInputStream(foreign(name, given));
        } catch (IOException failure) {
            throw unreadable(name, given, failure);
        }
    }

    /**
     * Resolves the path, and refuses it if it is one of the board's own files under any name. Opening and closing one
     * of those would drop every lock that this process holds on it.
     */
    public Path foreign(String name, String given) {
        Path path = call.path(name, given);
        if (isLiveFile(path)) {
            throw new InvalidInputException(
                    "invalid_input",
                    name + ": " + given + " is one of the board's own files",
                    "For a copy of the board, use `kanban backup`.");
        }
        return path;
    }

    /** Whether the path leads to the board's database or to one of its locks. */
    public boolean isLiveFile(Path path) {
        if (!Files.isRegularFile(path)) {
            return false;
        }
        Path state = call.choice()
                .directory()
                .orElseGet(() -> BoardInternals.of(call.board()).boardLocation().stateDirectory());
        try {
            return LiveFiles.include(state, path);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static InvalidInputException unreadable(String name, String given, IOException failure) {
        return new InvalidInputException(
                "invalid_input",
                (name.startsWith("-") ? name + ": " : "") + "cannot read " + shown(given) + ": "
                        + FileErrors.reason(failure),
                null,
                failure);
    }

    private static String shown(String given) {
        return given.equals("-") ? "stdin" : given;
    }
}
