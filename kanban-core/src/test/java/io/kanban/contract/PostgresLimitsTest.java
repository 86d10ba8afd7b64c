package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.GroupTable;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresLimitsTest {
    private static BoardOpener opener(Path directory) {
        return Kanban.at(PostgresCluster.shared().newBoardUrl())
                .environment(Map.of("KANBAN_STATE_DIR", directory.toString()));
    }

    @Test
    void aClaimDoesNotWaitForTheGroupsAfterAnEndThatNoTaskWaitedFor(@TempDir Path directory) {
        BoardOpener opener = opener(directory);
        try (Board board = opener.openOrCreate();
                Board other = opener.open()) {
            board.tasks().create(NewTask.titled("holder").resource("gpu").build());
            board.claims().complete(claim(board).ref(), null);
            board.tasks()
                    .createAll(Collections.nCopies(2, NewTask.titled("plain").build()));

            long claimed = Boards.storeOf(other).write(transaction -> {
                new GroupTable(transaction).lock();
                assertEquals(1, reopenings(transaction));
                return CompletableFuture.supplyAsync(() -> claim(board).task().id())
                        .orTimeout(BoardContract.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                        .join();
            });

            assertEquals(2, claimed);
            assertEquals(3, claim(board).task().id());
            int left = Boards.storeOf(board).read(PostgresLimitsTest::reopenings);
            assertEquals(0, left);
        }
    }

    private static Claim claim(Board board) {
        return board.claims().claim(ClaimRequest.any()).orElseThrow();
    }

    private static int reopenings(Transaction transaction) {
        return transaction
                .handle()
                .select("SELECT count(*) FROM reopenings")
                .mapTo(int.class)
                .one();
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
