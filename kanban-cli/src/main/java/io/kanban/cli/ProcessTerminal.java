package io.kanban.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process's terminal, probed only when asked. */
final class ProcessTerminal implements Terminal {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    @Override
    public boolean onStdin() {
        return isTerminal(0);
    }

    @Override
    public boolean onStdout() {
        return isTerminal(1);
    }

    @Override
    public boolean onStderr() {
        return isTerminal(2);
    }

    @Override
    public int width() {
        return size("COLUMNS", 1, NONE.width());
    }

    @Override
    public int height() {
        return size("LINES", 0, NONE.height());
    }

    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(DESCRIPTORS.resolve(Integer.toString(descriptor)))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty") || device.equals("/dev/console");
        } catch (IOException noProc) {
            return !Files.isDirectory(DESCRIPTORS) && askTest(descriptor);
        }
    }

    private static boolean askTest(int descriptor) {
        try {
            return new ProcessBuilder("test", "-t", Integer.toString(descriptor))
                            .inheritIO()
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException noProgram) {
            return false;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static int size(String variable, int field, int fallback) {
        String given = System.getenv(variable);
        if (given != null && isSize(given)) {
            return Integer.parseInt(given);
        }
        ProcessBuilder stty = new ProcessBuilder("stty", "size")
                .redirectInput(new File("/dev/tty"))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        try (InputStream answer = stty.start().getInputStream()) {
            String[] fields = new String(answer.readAllBytes(), StandardCharsets.US_ASCII)
                    .strip()
                    .split(" ", -1);
            return fields.length == 2 && isSize(fields[field]) ? Integer.parseInt(fields[field]) : fallback;
        } catch (IOException noWindow) {
            return fallback;
        }
    }

    private static boolean isSize(String text) {
        return text.matches("[1-9][0-9]{0,3}");
    }
}
