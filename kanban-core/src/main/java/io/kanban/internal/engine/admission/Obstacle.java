package io.kanban.internal.engine.admission;

import io.kanban.internal.store.fast.ReadyQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link StartCondition} fails for one task or lane.
 *
 * @param reason words the answer for {@code why}. It is a function, because it may need queries, and a claim holds the
 *     write lock.
 * @param until when to look again, if time alone removes the obstacle
 * @param lasting whether waiting is of no use
 * @param resource the resource that is in the way, if one is
 * @param skipAlike tells a queue to leave out further tasks that would meet the same obstacle
 */
record Obstacle(
        Function<Reasons, Reason> reason,
        @Nullable Long until,
        boolean lasting,
        @Nullable String resource,
        Consumer<ReadyQueue> skipAlike) {

    Obstacle(Function<Reasons, Reason> reason) {
        this(reason, null, false, null, queue -> {});
    }

    Obstacle endingAt(@Nullable Long time) {
        return new Obstacle(reason, time, lasting, resource, skipAlike);
    }

    Obstacle lastingIf(boolean condition) {
        return new Obstacle(reason, until, condition, resource, skipAlike);
    }

    Obstacle at(String name) {
        return new Obstacle(reason, until, lasting, name, skipAlike);
    }

    Obstacle skipping(Consumer<ReadyQueue> hint) {
        return new Obstacle(reason, until, lasting, resource, hint);
    }
}
