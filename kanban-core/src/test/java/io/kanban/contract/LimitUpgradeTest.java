package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.maintenance.doctor.Invariants;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Limits hold when a board's tables are built anew: by an upgrade, a restore or a recovery. */
class LimitUpgradeTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void anUpgradeKeepsTheHoldersAndTheQueues(String database) throws IOException {
        try (Board board = StoredBoard.empty(1, database, home).opener().open()) {
            Claim holder = holdAndQueue(board);
            assertEquals(2, board.lanes().setResource("größe", 1).queued());
            assertEquals(1, StoredBoard.format(board));

            board.lanes().setResource("größe", resource -> resource.ordered(true));
            assertEquals(2, StoredBoard.format(board));
            assertSound(board);
            assertEquals(Optional.empty(), board.claims().claim(ClaimRequest.any()));
            board.claims().complete(holder.ref(), null);
            assertEquals(2, claimedId(board));
        }
    }

    @Test
    void aRecoveryAndARestoreLeaveNoTaskWaitingForNothing() {
        Path directory = home.resolve("board");
        Claim holder;
        try (Board board = Kanban.openOrCreate(directory)) {
            holder = holdAndQueue(board);
            board.maintenance().backup(home.resolve("backup"));
        }

        try (Board board = Kanban.open(
                Kanban.at(directory).recover(home.resolve("recovered")).directory())) {
            assertSound(board);
            assertEquals(Optional.empty(), board.claims().claim(ClaimRequest.any()));
            board.lanes().resume("default");
            board.claims().complete(holder.ref(), null);
            assertEquals(3, claimedId(board));
        }

        Kanban.at(directory).restore(home.resolve("backup"));
        try (Board board = Kanban.open(directory)) {
            assertSound(board);
            board.lanes().resume("default");
            assertEquals(3, claimedId(board));
        }
    }

    /** Task 1 holds two resources. Tasks 2 and 3 wait, and the later one has the higher priority. */
    private static Claim holdAndQueue(Board board) {
        NewTask.Builder task = NewTask.titled("job").resource("gpu").resource("größe");
        Claim holder =
                board.claims().claimTask(board.tasks().create(task.build()).id(), ClaimRequest.any());
        board.tasks().createAll(List.of(task.build(), task.priority(1).build()));
        assertEquals(Optional.empty(), board.claims().claim(ClaimRequest.any()));
        return holder;
    }

    private static long claimedId(Board board) {
        return board.claims().claim(ClaimRequest.any()).orElseThrow().task().id();
    }

    private static void assertSound(Board board) {
        assertEquals(List.of(), Boards.storeOf(board).read(read -> Invariants.violations(read.handle())));
    }
}
