package io.kanban.internal.store;

import io.kanban.Claim;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The usual cases of a handler's steps and waits, each in a single round trip to a server. Any of them may decline, as
 * when the claim is lost, the task is locked or the server is away. The caller then uses an ordinary transaction, which
 * waits, retries and explains. The defaults always decline.
 */
public interface FlowStatements {
    FlowStatements NONE = new FlowStatements() {};

    /**
     * What the board had of a step at the time {@code now}.
     *
     * @param key null if no run has stored the step or its beginning
     * @param output null unless the step is done
     */
    @SuppressWarnings("ArrayRecordComponent") // These are never compared, and the output never changes.
    record FoundStep(long now, @Nullable String key, long size, byte @Nullable [] output) {}

    /** A step whose work a run has begun. */
    record OpenStep(String name, String key, long startedAt) {}

    /** A wait that is no longer pending. */
    record AnsweredWait(
            String kind,
            @Nullable String signal,
            String state,
            @Nullable String payload) {}

    /** The board's time, which needs no round trip at all. */
    default OptionalLong now() {
        return OptionalLong.empty();
    }

    default Optional<FoundStep> findStep(Claim claim, String name) {
        return Optional.empty();
    }

    /** Stores the step as done, with its event, and syncs. After false, that may have happened all the same. */
    default boolean storeStep(Claim claim, OpenStep step, byte[] output, String actor) {
        return false;
    }

    default Optional<AnsweredWait> findAnswer(Claim claim, String name, int number) {
        return Optional.empty();
    }
}
