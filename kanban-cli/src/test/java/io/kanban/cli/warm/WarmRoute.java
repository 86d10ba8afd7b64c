package io.kanban.cli.warm;

import io.kanban.Board;
import io.kanban.cli.Cli;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.Terminal;
import io.kanban.cli.testing.Route;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Sends each command through the real launcher script to a server in this JVM, and runs it directly if that declines. */
final class WarmRoute implements Route {
    static final String BUILD = "test-build";

    /** How this route's launcher exits where the real one would start a JVM. */
    static final int WENT_COLD = 99;

    private Path installation;
    private WarmServer server;

    @Override
    public String newLocation(Path folder) {
        return Route.FILE.newLocation(folder);
    }

    @Override
    public void opened(Board board) {
        try {
            installation = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "launcher");
            for (String script : List.of(
                    "bin/kanban",
                    "lib/warm.bash",
                    "lib/warm/input.bash",
                    "lib/warm/step.bash",
                    "lib/warm/failure.bash")) {
                Files.createDirectories(installation.resolve(script).getParent());
                Files.copy(Path.of("src/main/dist", script), installation.resolve(script));
            }
            Files.writeString(installation.resolve("lib/build-id"), BUILD + "\n");
            Files.writeString(installation.resolve("lib/cold.bash"), "exit " + WENT_COLD + "\n");
            server = WarmServer.start(board, board.location(), Map.of(), BUILD);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public int run(Invocation invocation) {
        boolean shellCanPassIt = invocation.terminal().equals(Terminal.NONE)
                // A test that starts a command in the background watches its thread.
                && !Thread.currentThread().getName().equals("kanban-command")
                && hasFixedInput(invocation)
                && invocation.arguments().stream()
                        .noneMatch(word -> word.contains("\0")
                                || !StandardCharsets.UTF_8.newEncoder().canEncode(word));
        int exit = shellCanPassIt ? launch(invocation) : WENT_COLD;
        return exit == WENT_COLD ? Cli.run(invocation) : exit;
    }

    private static boolean hasFixedInput(Invocation invocation) {
        return invocation.in().getClass() == ByteArrayInputStream.class
                || invocation.in().getClass() == InputStream.nullInputStream().getClass();
    }

    /** Leaves it unread, for a command that goes cold. */
    private static byte[] inputOf(Invocation invocation) {
        if (!(invocation.in() instanceof ByteArrayInputStream fixed)) {
            return new byte[0];
        }
        fixed.mark(0);
        byte[] bytes = fixed.readAllBytes();
        fixed.reset();
        return bytes;
    }

    /** Arguments travel in a file, so that neither this JVM's locale nor the kernel's size limit touches them. */
    int launch(Invocation invocation) {
        ProcessBuilder builder = new ProcessBuilder(
                        "bash",
                        "-c",
                        "words=(); while IFS= read -r -d '' word; do words+=(\"$word\"); done <\"$1\"; source \"$0\" \"${words[@]}\"",
                        installation.resolve("bin/kanban").toString())
                .directory(invocation.directory().toFile());
        builder.environment().clear();
        builder.environment().putAll(invocation.environment());
        ByteArrayOutputStream words = new ByteArrayOutputStream();
        invocation.arguments().forEach(word -> words.writeBytes((word + "\0").getBytes(StandardCharsets.UTF_8)));
        try {
            builder.command()
                    .add(Files.write(Files.createTempFile(installation, "words", ""), words.toByteArray())
                            .toString());
            Path in = Files.write(Files.createTempFile(installation, "in", ""), inputOf(invocation));
            Path err = Files.createTempFile(installation, "err", "");
            Process process = builder.redirectInput(in.toFile())
                    .redirectError(err.toFile())
                    .start();
            process.getInputStream().transferTo(invocation.out());
            int exit = process.waitFor();
            Files.copy(err, invocation.err());
            return exit;
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
