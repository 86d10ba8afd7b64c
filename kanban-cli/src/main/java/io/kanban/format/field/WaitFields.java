package io.kanban.format.field;

import io.kanban.Wait;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Wait} from the fields that a command, a request or a tool was given. */
public final class WaitFields {
    private WaitFields() {}

    public static Wait of(RequestArguments given) {
        return of(
                        given.flag("subtasks"),
                        given.text("signal").orElse(null),
                        given.duration("for").orElse(null),
                        given.text("name").orElse(null),
                        given.duration("timeout").orElse(null))
                .orElseThrow(() -> Checks.invalid("give one of subtasks, signal and for"));
    }

    /** Empty unless exactly one of the first three is given. */
    public static Optional<Wait> of(
            boolean subtasks,
            @Nullable String signal,
            @Nullable Duration delay,
            @Nullable String name,
            @Nullable Duration timeout) {
        if ((subtasks ? 1 : 0) + (signal == null ? 0 : 1) + (delay == null ? 0 : 1) != 1) {
            return Optional.empty();
        }
        Wait wait = signal != null ? Wait.forSignal(signal) : delay != null ? Wait.forDelay(delay) : Wait.forSubtasks();
        wait = name == null ? wait : wait.named(name);
        return Optional.of(timeout == null ? wait : wait.withTimeout(timeout));
    }
}
