package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.testing.PostgresCluster;
import io.kanban.testing.Receiver;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hooks through a restore, a recovery, a copy, a move and an upgrade. */
class HookUpkeepTest {
    @TempDir
    Path folder;

    @Test
    void aRestoreDeliversWhatItsBackupHadNotSeenOnceAndUnderTheSameId() {
        Path directory = folder.resolve("board");
        Path backup = folder.resolve("backup");
        List<String> before;
        try (Board board = Kanban.openOrCreate(directory)) {
            halfSeen(board);
            board.maintenance().backup(backup);
            cancelOne(board);
            before = keys(board);
        }
        Kanban.at(directory).restore(backup);

        try (Board board = Kanban.open(directory)) {
            assertEquals(before.subList(1, 3), keys(board));
            cancelOne(board);
            assertEquals(3, keys(board).size());
            assertFalse(before.contains(keys(board).get(0)), "a new match has a new id");
        }
    }

    @Test
    void aRecoveryAndACopyKeepTheHooksPosition() {
        Path directory = folder.resolve("board");
        try (Board board = Kanban.openOrCreate(directory);
                Board server = Kanban.at(PostgresCluster.shared().newBoardUrl())
                        .environment(Map.of(
                                "KANBAN_STATE_DIR", folder.resolve("state").toString()))
                        .openOrCreate()) {
            halfSeen(board);
            Kanban.copy(board, server);
            cancelOne(server);
            assertEquals(3, keys(server).size());
        }
        Kanban.at(directory).recover(folder.resolve("recovered"));

        try (Board board = Kanban.open(folder.resolve("recovered"))) {
            cancelOne(board);
            assertEquals(3, keys(board).size());
        }
    }

    @Test
    void aSecretStaysOutOfTheBoardAndItsPathMovesWithTheProject() throws IOException {
        Path project = Files.createDirectory(folder.toRealPath().resolve("old"));
        Path secret = Files.writeString(project.resolve("secret"), "whsec_dG9wIHNlY3JldCBrZXk=");
        try (Receiver receiver = new Receiver();
                Board board = Kanban.openOrCreate(project.resolve(".kanban"))) {
            board.hooks()
                    .set(
                            "team",
                            hook -> hook.on("done")
                                    .url(receiver.url())
                                    .secretFile(secret)
                                    .cwd(project));
            board.hooks().test("team");
            board.maintenance().backup(folder.resolve("backup"));
        }
        String stored = Files.readString(folder.resolve("backup"), StandardCharsets.ISO_8859_1);
        assertTrue(stored.contains(secret.toString()));
        assertFalse(stored.contains("dG9wIHNlY3JldCBrZXk") || stored.contains("top secret"));

        Path moved = Files.move(project, project.resolveSibling("new"));
        try (Board board = Kanban.open(moved.resolve(".kanban"))) {
            assertEquals(
                    Optional.of(moved.resolve("secret")),
                    board.hooks().get("team").secretFile());
        }
    }

    @Test
    void onlySettingAHookUpgradesABoardOfFormatOne() throws IOException {
        try (Board board = StoredBoard.of(1, "file", folder).opener().open()) {
            assertEquals(List.of(), board.hooks().list());
            BoardContract.assertRefused("no_hook", "team", () -> board.hooks().pause("team"));
            assertEquals(1, board.maintenance().previewUpgrade().fromFormat());

            halfSeen(board);
            assertEquals(2, keys(board).size());
        }
    }

    /** Leaves a hook with one match that it has delivered, and one that it has not seen. */
    private static void halfSeen(Board board) {
        board.hooks().set("team", hook -> hook.on("cancelled").toLane("alerts"));
        cancelOne(board);
        assertEquals(1, keys(board).size());
        cancelOne(board);
    }

    private static void cancelOne(Board board) {
        board.tasks()
                .cancel(List.of(
                        board.tasks().create(NewTask.titled("doomed").build()).id()));
    }

    /** The deliveries' keys, newest first. */
    private static List<String> keys(Board board) {
        BoardInternals.of(board).ticker().tick();
        return board.hooks()
                .deliveries("team")
                .map(task -> task.key().orElseThrow())
                .toList();
    }
}
