package io.kanban.it;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A process that is about to be started in a {@link Sandbox}. */
public final class Command {
    /** How long the harness waits for anything; generous, because build machines are busy. */
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Sandbox sandbox;
    private final ProcessBuilder builder;

    Command(Sandbox sandbox, String... argv) {
        this.sandbox = sandbox;
        builder = new ProcessBuilder(argv);
        builder.environment().clear();
    }

    /** Appends arguments. */
    public Command with(String... arguments) {
        builder.command().addAll(List.of(arguments));
        return this;
    }

    /** Runs the command through another, such as {@code setsid} or {@code env -i}. */
    public Command under(String... wrapper) {
        builder.command().addAll(0, List.of(wrapper));
        return this;
    }

    public Command env(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    public Command unset(String name) {
        builder.environment().remove(name);
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Command stdin(String text) {
        builder.redirectInput(
                Io.get(() -> Files.writeString(sandbox.newStreamFile(), text)).toFile());
        return this;
    }

    /** Starts the process. Unless {@link #stdin} was given, its input stays open for {@link Background#send}. */
    public Background start() {
        Path out = sandbox.newStreamFile();
        Path err = sandbox.newStreamFile();
        Process process = Io.get(builder.redirectOutput(out.toFile()).redirectError(err.toFile())::start);
        sandbox.adopt(process);
        return new Background(String.join(" ", builder.command()), process, out, err);
    }

    /** Runs the process to its end. */
    public Result run() {
        return start().closeInput().finish();
    }

    /** Runs the process to its end, which must be exit 0. */
    public Result ok() {
        return run().expect(0);
    }
}
