package io.kanban.internal.engine.admission;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One answer of {@code why}.
 *
 * @param message continues a sentence that starts with "It"
 * @param waitingFor the ids of the tasks that hold this one up
 * @param until when the reason ends by itself
 */
public record Reason(
        String code,
        String message,
        List<Long> waitingFor,
        @Nullable Long until) {
    public static Reason of(String code, String message) {
        return new Reason(code, message, List.of(), null);
    }

    public Reason endingAt(@Nullable Long time) {
        return new Reason(code, message, waitingFor, time);
    }
}
