package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.DiffOptions;
import io.kanban.contract.StoredBoard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Worktrees and reviews are release 1's, so only the merge queue may upgrade its board. */
class WorktreesOnFormatOneTest extends GitTestBase {
    @Override
    Board openBoard() {
        try {
            return StoredBoard.empty(1, "file", folder).opener().open();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    @Test
    void onlyAnApprovalToMergeUpgradesTheBoard() throws Exception {
        long id = inReview(work("echo more >> file && git commit -qam more").commit(false))
                .get(0);
        board.reviews().requestChanges(id, "again", List.of("file:21"));
        runAll();
        assertContains(diff(id, DiffOptions.defaults().sinceReview(true)), " more\n+more\n");
        assertEquals(List.of(), board.reviews().queue());
        assertEquals(1, StoredBoard.format(board));

        merge(id);
        runAll();
        assertEquals(2, StoredBoard.format(board));
        assertEquals("more", git("tail -1 file"));
    }
}
