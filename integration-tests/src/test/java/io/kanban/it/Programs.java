package io.kanban.it;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds the programs that tests need. */
public final class Programs {
    private Programs() {}

    public static Optional<Path> find(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** The program's path. Without it the test is skipped, or fails when the variable CI is set. */
    public static Path require(String name) {
        return find(name).orElseGet(() -> {
            String message = name + " is not installed";
            if (System.getenv("CI") != null) {
                throw new AssertionError(message + ", and no test may be skipped when CI is set");
            }
            return Assumptions.abort(message);
        });
    }
}
