package io.kanban.it;

import java.nio.file.Path;

/** Where the sources and the packaged product are. */
public final class Checkout {
    private Checkout() {}

    public static Path root() {
        return Path.of(System.getProperty("kanban.checkout", ".."))
                .toAbsolutePath()
                .normalize();
    }

    /** The folder that holds {@code bin} and {@code lib}. */
    public static Path distribution() {
        return root().resolve("kanban-cli/target/kanban");
    }

    public static Path launcher() {
        return distribution().resolve("bin/kanban");
    }

    /** A folder for what the tests of this JVM share. Other test JVMs may run at the same time. */
    public static Path scratch() {
        return root().resolve("integration-tests/target/fork-" + System.getProperty("kanban.fork", "1"));
    }

    /** The start-up cache that this JVM's tests share, so that it is filled once. */
    public static Path cache() {
        return scratch().resolve("cache");
    }
}
