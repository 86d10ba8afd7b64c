package io.kanban.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** This process's terminal, probed only when asked. */
final class ProcessTerminal implements Terminal {
    @Override
    public boolean onStdin() {
        return Launcher.isTerminal(0);
    }

    @Override
    public boolean onStdout() {
        return Launcher.isTerminal(1);
    }

    @Override
    public boolean onStderr() {
        return Launcher.isTerminal(2);
    }

    @Override
    public int width() {
        return size("COLUMNS", 1, NONE.width());
    }

    @Override
    public int height() {
        return size("LINES", 0, NONE.height());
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
