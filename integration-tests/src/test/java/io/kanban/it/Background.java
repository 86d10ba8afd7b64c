package io.kanban.it;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A started process. Its {@link Sandbox} ends it if the test does not. */
public final class Background {
    private final String description;
    private final Process process;
    private final Path out;
    private final Path err;

    Background(String description, Process process, Path out, Path err) {
        this.description = description;
        this.process = process;
        this.out = out;
        this.err = err;
    }

    /** For {@code kanban} this is the JVM's id too: the launcher replaces itself. */
    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** What it has printed so far. */
    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    /** Waits until stdout or stderr holds the text, and fails at once if the process ends without it. */
    public Background awaitOutput(String text) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Command.PATIENCE)
                .until(() -> !isAlive() || hasPrinted(text));
        assertTrue(hasPrinted(text), () -> "never printed '" + text + "': " + finish());
        return this;
    }

    /** Writes one line to its input. */
    public Background send(String line) {
        return Io.get(() -> {
            process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().flush();
            return this;
        });
    }

    public Background closeInput() {
        return Io.get(() -> {
            process.getOutputStream().close();
            return this;
        });
    }

    /** Sends a signal, such as TERM or STOP, to this process alone. */
    public Background signal(String name) {
        assertTrue(isAlive(), () -> "has already ended: " + finish());
        Io.get(() -> new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid())
                .start()
                .waitFor());
        return this;
    }

    /** {@code kill -9} of this process alone; its children live on. */
    public Result kill() {
        process.destroyForcibly();
        return finish();
    }

    /** Waits for it to end. */
    public Result finish() {
        return finish(Command.PATIENCE);
    }

    public Result finish(Duration patience) {
        assertTrue(
                Io.get(() -> process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)),
                () -> description + " still runs after " + patience + "\n" + out() + err());
        return new Result(description, process.exitValue(), out(), err());
    }

    private boolean hasPrinted(String text) {
        return out().contains(text) || err().contains(text);
    }

    private static String read(Path file) {
        return new String(Io.get(() -> Files.readAllBytes(file)), StandardCharsets.UTF_8);
    }
}
