package io.kanban.dispatch.internal.attempt;

import io.kanban.KanbanException;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.BoardInternals;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads an attempt's run from the board, on the attempt's own thread, waiting out any time when the board fails. */
record RunOnBoard(BoardInternals board, Attempt attempt, AttemptControl control) {
    private static final long RETRY_MILLIS = 250;

    /** Milliseconds since this run's start, by the board's clock. */
    long ageMillis() throws InterruptedException {
        return Math.max(
                0,
                Duration.between(
                                attempt.run().startedAt(),
                                ask(board::now, attempt.run().startedAt()))
                        .toMillis());
    }

    /** The attempt as the board has it now; empty if the run no longer holds its task. */
    Optional<Attempt> current() throws InterruptedException {
        return ask(board.supervision()::holding, List.<Attempt>of()).stream()
                .filter(held -> held.token().equals(attempt.token()))
                .findFirst();
    }

    /** Makes a change that is safe to repeat. */
    void tell(Runnable change) throws InterruptedException {
        ask(
                () -> {
                    change.run();
                    return true;
                },
                false);
    }

    /** Waits for the board to answer, unless it is gone for good. */
    <T> T ask(Supplier<T> question, T withoutBoard) throws InterruptedException {
        while (true) {
            try {
                return question.get();
            } catch (KanbanException reportedByTheLoop) {
                if (control.stopCause() == StopCause.REMOVED) {
                    return withoutBoard;
                }
                control.pause(RETRY_MILLIS);
            }
        }
    }
}
