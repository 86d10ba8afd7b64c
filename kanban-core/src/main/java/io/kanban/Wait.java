package io.kanban;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something that a running task can wait for without holding a slot: its subtasks, a signal, or a length of time.
 *
 * <p>The answer is stored, so that a later run gets it again. A wait that has no {@linkplain #named name} is recognised
 * by its place among the run's waits of the same kind: the first wait for signal {@code paid}, the second, and so on.
 */
public final class Wait {
    private final boolean subtasks;
    private final @Nullable String signal;
    private final @Nullable Duration delay;
    private final @Nullable String name;
    private final @Nullable Duration timeout;

    private Wait(
            boolean subtasks,
            @Nullable String signal,
            @Nullable Duration delay,
            @Nullable String name,
            @Nullable Duration timeout) {
        this.subtasks = subtasks;
        this.signal = signal;
        this.delay = delay;
        this.name = name;
        this.timeout = timeout;
    }

    /** Until every subtask has ended, and with it the subtasks that it did not await itself. */
    public static Wait forSubtasks() {
        return new Wait(true, null, null, null, null);
    }

    /** Until the task has been sent this signal, which may have happened already. See {@link Tasks#signal}. */
    public static Wait forSignal(String signal) {
        Required.argument("signal", signal);
        return new Wait(false, Checks.name("signal", signal), null, null, null);
    }

    /** Until this long after the wait was first asked for. */
    public static Wait forDelay(Duration delay) {
        Required.argument("delay", delay);
        return new Wait(false, null, Checks.notNegative("delay", delay), null, null);
    }

    /** A copy that is recognised by this name. Use it where runs may differ in the waits that they reach. */
    public Wait named(String name) {
        Required.argument("name", name);
        return new Wait(subtasks, signal, delay, Checks.name("the wait's name", name), timeout);
    }

    /** A copy that gives up this long after it was first asked for. */
    public Wait withTimeout(Duration timeout) {
        Required.argument("timeout", timeout);
        return new Wait(subtasks, signal, delay, name, Checks.notNegative("timeout", timeout));
    }

    /** Whether it waits for the subtasks. */
    public boolean subtasks() {
        return subtasks;
    }

    /** The signal that it waits for. */
    public Optional<String> signal() {
        return Optional.ofNullable(signal);
    }

    /** The length of time that it waits for. */
    public Optional<Duration> delay() {
        return Optional.ofNullable(delay);
    }

    /** The name that it was given. */
    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    /** How long it lasts at most. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }
}
