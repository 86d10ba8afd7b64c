package io.kanban.web;

import io.kanban.Board;
import io.kanban.internal.process.Threads;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers {@code /healthz}. A read of the board can wait longer than a monitor does, so a slow read is reported as
 * unhealthy without waiting for its end.
 */
final class HealthCheck {
    private static final Logger LOG = LoggerFactory.getLogger(HealthCheck.class);
    private static final long PATIENCE_SECONDS = 2;

    private @Nullable FutureTask<Boolean> reading;

    /** Anyone may ask, so the reason for a failure goes to the log and not into the answer. */
    void answer(Exchange call) throws IOException {
        try {
            if (!read(call.board()).get(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                throw unavailable("its server is read-only");
            }
        } catch (ExecutionException unreadable) {
            throw unavailable(String.valueOf(unreadable.getCause()));
        } catch (TimeoutException silent) {
            throw unavailable("no answer within " + PATIENCE_SECONDS + " s");
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw unavailable("the server is stopping");
        }
        call.reply(out ->
                out.writeStartObject().writeStringProperty("status", "ok").writeEndObject());
    }

    /** Requests share the read that is under way, so that a stalled board costs one thread. */
    private synchronized FutureTask<Boolean> read(Board board) {
        if (reading == null || reading.isDone()) {
            reading = new FutureTask<>(() -> {
                board.events().latestId();
                return BoardInternals.of(board).takesWrites();
            });
            Threads.start("health", reading);
        }
        return reading;
    }

    private static HttpError unavailable(String reason) {
        LOG.warn("the board cannot be used: {}", reason);
        return new HttpError(503, "unavailable", "the board cannot be used", "The server's log has the reason.");
    }
}
