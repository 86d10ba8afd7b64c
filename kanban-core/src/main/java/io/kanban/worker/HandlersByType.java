package io.kanban.worker;

import io.kanban.InvalidInputException;
import io.kanban.internal.worker.Throwables;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Passes each task to the handler of its type. */
final class HandlersByType implements TaskHandler {
    private final Map<String, TaskHandler> typed;
    private final @Nullable TaskHandler untyped;

    HandlersByType(Map<String, TaskHandler> typed, @Nullable TaskHandler untyped) {
        this.typed = Map.copyOf(typed);
        this.untyped = untyped;
    }

    /** A payload that does not decode would not decode at the next attempt either, so it fails its task at once. */
    static <T> TaskHandler decoding(JobType<T> type, JobHandler<? super T> handler) {
        return job -> {
            T payload;
            try {
                payload = type.payloadOf(job.task());
            } catch (InvalidInputException undecodable) {
                Throwables.warn("Task " + job.task().id() + " fails", undecodable);
                return Outcome.failedPermanently(undecodable.getMessage())
                        .withCause(Objects.requireNonNullElse(undecodable.getCause(), undecodable));
            }
            return handler.handle(payload, job);
        };
    }

    @Override
    public Outcome handle(TaskContext job) throws Exception {
        TaskHandler handler = job.task().type().map(typed::get).orElse(untyped);
        return Objects.requireNonNull(handler, "the worker claimed a task that it has no handler for")
                .handle(job);
    }
}
