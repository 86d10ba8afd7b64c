package io.kanban.cli.framework;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a command gets from outside: arguments, environment, directory and streams. Commands use no
 * process-wide state, so a dispatcher can run many of them at once in its JVM.
 *
 * @param arguments the command line after {@code kanban}
 * @param directory the absolute working directory
 * @param launcher the caller's process, if a dispatcher runs the command for it
 */
public record Invocation(
        List<String> arguments,
        Map<String, String> environment,
        Path directory,
        InputStream in,
        OutputStream out,
        OutputStream err,
        Terminal terminal,
        BoardSource boards,
        @Nullable Launcher launcher) {

    /** A command that runs in the caller's own process. */
    public Invocation(
            List<String> arguments,
            Map<String, String> environment,
            Path directory,
            InputStream in,
            OutputStream out,
            OutputStream err,
            Terminal terminal,
            BoardSource boards) {
        this(arguments, environment, directory, in, out, err, terminal, boards, null);
    }

    /** A variable's value; null if it is unset or empty. */
    public @Nullable String variable(String name) {
        String value = environment.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    @Override
    public String toString() {
        return "an invocation in " + directory; // Arguments and variables may hold tokens and passwords.
    }
}
