package io.kanban.it.compatibility;

import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Programs;
import io.kanban.it.Sandbox;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.junit.jupiter.api.Assumptions;

/** A build of the product: today's, or an earlier release built from its commit. */
public record Release(Path distribution) {
    private static final String FIRST_COMMIT = "b86d087805691f1222c7c3073144b46991f06332";

    public static Release today() {
        return new Release(Checkout.distribution());
    }

    /** Release 1. Without its commit the test is skipped, or fails when the variable CI is set. */
    public static synchronized Release first() {
        Path releases =
                Io.get(() -> Files.createDirectories(Checkout.root().resolve("integration-tests/target/releases")));
        Path sources = releases.resolve(FIRST_COMMIT);
        Path distribution = sources.resolve("kanban-cli/target/kanban");
        // Tests run in several JVMs, of which only one may build. Closing the channel frees the lock.
        try (FileChannel lock =
                FileChannel.open(releases.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            // The archive is written last, so a build that was interrupted does not count.
            if (!Files.exists(distribution.resolveSibling("kanban.tar.gz"))) {
                build(FIRST_COMMIT, sources);
            }
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        return new Release(distribution);
    }

    /** This build's {@code kanban}. */
    public Command kanban(Sandbox sandbox, String... arguments) {
        return onPathOf(sandbox.program(distribution.resolve("bin/kanban").toString()))
                .with(arguments);
    }

    /** Makes this build the {@code kanban} that the command, and whatever it starts, finds by name. */
    public Command onPathOf(Command command) {
        return command.env("PATH", distribution.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    }

    public Path libraries() {
        return distribution.resolve("lib");
    }

    private static void build(String commit, Path sources) {
        try (Sandbox sandbox = new Sandbox()) {
            String git = Programs.require("git").toString();
            Command lookUp = asUser(sandbox.program(git, "cat-file", "-e", commit + "^{commit}"));
            if (lookUp.in(Checkout.root()).run().exit() != 0) {
                String message = "the git history lacks commit " + commit + "; try `git fetch --unshallow`";
                if (System.getenv("CI") != null) {
                    throw new AssertionError(message + ". No test may be skipped when CI is set");
                }
                Assumptions.abort(message);
            }
            String script = """
                    set -e -o pipefail
                    rm -rf "$2" && mkdir -p "$2"
                    git archive "$1" | tar -x -C "$2"
                    cd "$2"
                    "$3" --batch-mode --quiet -Dquick -Dmaven.test.skip -pl kanban-cli -am package
                    """;
            asUser(sandbox.shell(script))
                    .with(
                            "build",
                            commit,
                            sources.toString(),
                            Programs.require("mvn").toString())
                    .in(Checkout.root())
                    .start()
                    .closeInput()
                    .finish(Duration.ofMinutes(20))
                    .expect(0);
        }
    }

    /** Maven and git need the user's own settings, such as a mirror or a proxy. */
    private static Command asUser(Command command) {
        System.getenv().forEach(command::env);
        return command;
    }
}
