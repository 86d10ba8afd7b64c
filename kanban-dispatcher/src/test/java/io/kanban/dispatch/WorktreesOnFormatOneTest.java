package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.DiffOptions;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Worktrees and reviews are release 1's, so only the merge queue may upgrade its board. */
class WorktreesOnFormatOneTest extends GitTestBase {
    @Override
    Board openBoard() {
        BoardAddress address = new BoardAddress.Directory(folder.resolve("board"));
        return Boards.open(
                new OpenSettings(address, true, null, Duration.ofMinutes(1), null, Map.of(), notice -> {}).inFormat(1),
                null);
    }

    @Test
    void onlyAnApprovalToMergeUpgradesTheBoard() throws Exception {
        long id = inReview(work("echo more >> file && git commit -qam more").commit(false))
                .get(0);
        board.reviews().requestChanges(id, "again", List.of("file:21"));
        runAll();
        assertContains(diff(id, DiffOptions.defaults().sinceReview(true)), " more\n+more\n");
        assertEquals(List.of(), board.reviews().queue());
        assertEquals(1, board.maintenance().previewUpgrade().fromFormat());

        merge(id);
        runAll();
        assertEquals(2, board.maintenance().previewUpgrade().fromFormat());
        assertEquals("more", git("tail -1 file"));
    }
}
