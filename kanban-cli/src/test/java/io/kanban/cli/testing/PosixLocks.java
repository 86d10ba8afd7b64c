package io.kanban.cli.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Asks the kernel which locks this process has. */
public final class PosixLocks {
    private PosixLocks() {}

    public static boolean areHeldOn(Path file) throws IOException {
        Path table = Path.of("/proc/locks");
        assumeTrue(Files.exists(table), "this system does not list its locks");
        String entry = ".* " + ProcessHandle.current().pid() + " \\S+:" + Files.getAttribute(file, "unix:ino") + " .*";
        return Files.readAllLines(table).stream().anyMatch(line -> line.matches(entry));
    }
}
