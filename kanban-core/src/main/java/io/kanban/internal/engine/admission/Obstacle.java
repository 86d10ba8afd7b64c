package io.kanban.internal.engine.admission;

import io.kanban.internal.store.fast.ReadyQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link StartCondition} fails for one task or lane. The parts that may need a query are functions, because a
 * claim holds the write lock and must not pay for answers that only {@code why} or a forecast wants.
 *
 * @param reason words the answer for {@code why}
 * @param until when to look again, if time alone removes the obstacle
 * @param lasting whether waiting is of no use in this case, although the condition is usually temporary
 * @param skipAlike tells a queue to leave out further tasks that would meet the same obstacle
 */
record Obstacle(
        Function<Reasons, Reason> reason,
        @Nullable Long until,
        BooleanSupplier lasting,
        Consumer<ReadyQueue> skipAlike) {
    Obstacle(Function<Reasons, Reason> reason) {
        this(reason, null, () -> false, queue -> {});
    }

    Obstacle endingAt(@Nullable Long time) {
        return new Obstacle(reason, time, lasting, skipAlike);
    }

    Obstacle lastingIf(BooleanSupplier test) {
        return new Obstacle(reason, until, test, skipAlike);
    }

    Obstacle skipping(Consumer<ReadyQueue> hint) {
        return new Obstacle(reason, until, lasting, hint);
    }
}
