package io.kanban.cli.framework;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** This process's terminal, probed only when asked. */
public final class ProcessTerminal implements Terminal {
    @Override
    public boolean onStdin() {
        return LauncherInfo.isTerminal(0);
    }

    @Override
    public boolean onStdout() {
        return LauncherInfo.isTerminal(1);
    }

    @Override
    public boolean onStderr() {
        return LauncherInfo.isTerminal(2);
    }

    @Override
    public int width() {
        return window().width();
    }

    @Override
    public int height() {
        return window().height();
    }

    private static WindowSize window() {
        return new WindowSize(System.getenv(), ProcessTerminal::askStty);
    }

    private static String askStty() {
        ProcessBuilder stty = new ProcessBuilder("stty", "size")
                .redirectInput(new File("/dev/tty"))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        try (InputStream answer = stty.start().getInputStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.US_ASCII);
        } catch (IOException noWindow) {
            return "";
        }
    }
}
