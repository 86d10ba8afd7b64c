package io.kanban;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens only once in a JVM, and so needs a new one. */
class FirstUseTest {
    @Test
    void openingKeepsTheThreadsInterrupt(@TempDir Path directory) throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Program.class.getName(),
                        directory.resolve("board").toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, jvm.waitFor(), output);
    }

    static final class Program {
        public static void main(String[] arguments) {
            Thread.currentThread().interrupt();
            try (Board board = Kanban.openOrCreate(arguments[0])) {
                board.tasks().create(NewTask.titled("t").build());
            }
            if (!Thread.interrupted()) {
                throw new AssertionError("the interrupt was lost");
            }
        }
    }
}
