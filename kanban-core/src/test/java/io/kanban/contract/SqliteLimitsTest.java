package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteLimitsTest {
    private static BoardOpener opener(Path directory) {
        return Kanban.at(directory.resolve("board"));
    }

    @Test
    void runReadyGetsPastABacklogThatOneClaimCannotPutAway(@TempDir Path directory) {
        try (Board board = opener(directory).openOrCreate()) {
            board.lanes().setResource("gpu", 0);
            board.tasks()
                    .createAll(Collections.nCopies(
                            10_500, NewTask.titled("backlog").resource("gpu").build()));
            board.tasks().create(NewTask.titled("free").build());

            assertEquals(1, Worker.on(board).handle(job -> Outcome.done()).runReady());
        }
    }

    @Nested
    class Rates extends RateContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return opener(directory);
        }
    }

    @Nested
    class ClaimCosts extends ClaimCostContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return opener(directory);
        }
    }
}
