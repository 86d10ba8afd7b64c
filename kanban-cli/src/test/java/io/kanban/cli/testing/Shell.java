package io.kanban.cli.testing;

import io.kanban.cli.Cli;
import io.kanban.cli.framework.BoardSource;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Runs command lines in this JVM. It is immutable: each {@code with} gives a changed copy. */
public record Shell(
        Path directory,
        Map<String, String> environment,
        Supplier<InputStream> stdin,
        Terminal terminal,
        BoardSource boards,
        ToIntFunction<Invocation> runner) {

    /** A shell in a folder that is also its home, with no board named. */
    public static Shell in(Path folder) {
        return new Shell(
                folder,
                Map.of("HOME", folder.toString(), "TZ", "UTC"),
                InputStream::nullInputStream,
                Terminal.NONE,
                BoardSource.OPENING,
                Cli::run);
    }

    /** Sets a variable; null unsets it. */
    public Shell with(String name, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.compute(name, (key, old) -> value);
        return new Shell(directory, changed, stdin, terminal, boards, runner);
    }

    public Shell withDirectory(Path other) {
        return new Shell(other, environment, stdin, terminal, boards, runner);
    }

    public Shell withStdin(String text) {
        return withStdin(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    public Shell withStdin(InputStream in) {
        return new Shell(directory, environment, () -> in, terminal, boards, runner);
    }

    public Shell withTerminal(int width) {
        return new Shell(
                directory, environment, stdin, new Terminal.Fixed(true, true, true, width, 24), boards, runner);
    }

    public Shell withBoards(BoardSource source) {
        return new Shell(directory, environment, stdin, terminal, source, runner);
    }

    public Shell withRunner(ToIntFunction<Invocation> other) {
        return new Shell(directory, environment, stdin, terminal, boards, other);
    }

    /** Runs a command to its end. Arguments are taken as their text. */
    public Result run(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = runner.applyAsInt(invocation(out, err, arguments));
        return new Result(exit, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Starts a command that waits or follows, on a thread of its own. */
    public Running start(Object... arguments) {
        return new Running(this, arguments);
    }

    public Invocation invocation(OutputStream out, OutputStream err, Object... arguments) {
        List<String> line = Arrays.stream(arguments).map(String::valueOf).toList();
        return new Invocation(line, environment, directory, stdin.get(), out, err, terminal, boards);
    }
}
