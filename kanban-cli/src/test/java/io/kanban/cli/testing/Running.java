package io.kanban.cli.testing;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.framework.Invocation;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** A command on its own thread. Closing it interrupts the command, and waits for it. */
public final class Running implements AutoCloseable {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Thread thread;
    private volatile int exit = -1;

    Running(Shell shell, Object... arguments) {
        Invocation invocation = shell.invocation(out, err, arguments);
        thread = new Thread(() -> exit = shell.runner().applyAsInt(invocation), "kanban-command");
        thread.setDaemon(true);
        thread.start();
    }

    /** Stdout so far. */
    public String out() {
        return out.toString(StandardCharsets.UTF_8);
    }

    /** Stderr so far. */
    public String err() {
        return err.toString(StandardCharsets.UTF_8);
    }

    public boolean isRunning() {
        return thread.isAlive();
    }

    public void awaitOut(String text) {
        until(() -> assertTrue(out().contains(text), () -> "no '" + text + "' in: " + out() + err()));
    }

    /** Waits until the command has looked at the board and sleeps. */
    public void awaitWaiting() {
        until(() -> assertEquals(Thread.State.TIMED_WAITING, thread.getState(), this::err));
    }

    /** Waits for the command's end. */
    public Result result() {
        until(() -> assertFalse(thread.isAlive(), "the command is still running"));
        return new Result(exit, out(), err());
    }

    @Override
    public void close() {
        thread.interrupt();
        result();
    }

    private static void until(Runnable assertion) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(assertion::run);
    }
}
