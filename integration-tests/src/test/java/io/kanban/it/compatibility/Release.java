package io.kanban.it.compatibility;

import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Programs;
import io.kanban.it.Sandbox;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Assumptions;

/** A build of the product: today's, or an earlier release built from its commit. */
record Release(Path distribution) {
    private static final String FIRST_COMMIT = "b86d087805691f1222c7c3073144b46991f06332";

    static Release today() {
        return new Release(Checkout.distribution());
    }

    /** Release 1. Without its commit the test is skipped, or fails when the variable CI is set. */
    static synchronized Release first() {
        Path sources = Checkout.root().resolve("integration-tests/target/releases/" + FIRST_COMMIT);
        Path distribution = sources.resolve("kanban-cli/target/kanban");
        // The archive is written last, so a build that was interrupted does not count.
        if (!Files.exists(distribution.resolveSibling("kanban.tar.gz"))) {
            build(FIRST_COMMIT, sources);
        }
        return new Release(distribution);
    }

    /** This build's {@code kanban}. Workers that it starts find the same build on their path. */
    Command kanban(Sandbox sandbox, String... arguments) {
        Path bin = distribution.resolve("bin");
        return sandbox.program(bin.resolve("kanban").toString())
                .env("PATH", bin + File.pathSeparator + System.getenv("PATH"))
                .with(arguments);
    }

    Path libraries() {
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
