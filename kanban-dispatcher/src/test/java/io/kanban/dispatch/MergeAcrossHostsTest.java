package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.Approval;
import io.kanban.Board;
import io.kanban.ConflictException;
import io.kanban.DiffOptions;
import io.kanban.Kanban;
import io.kanban.Merge;
import io.kanban.Reviews;
import io.kanban.testing.PostgresCluster;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The merge queue on PostgreSQL, where the reviewer may be on a host that does not have the worktree. */
class MergeAcrossHostsTest extends GitTestBase {
    private String url;

    @Override
    Board openBoard() {
        url = PostgresCluster.shared().newBoardUrl();
        return onHost("state");
    }

    private Board onHost(String name) {
        return Kanban.at(url)
                .environment(Map.of("KANBAN_STATE_DIR", folder.resolve(name).toString()))
                .openOrCreate();
    }

    @Test
    void anotherHostSeesTheBranchAndApprovesWhatThisHostThenMerges() throws Exception {
        board.lanes().set("default", lane -> lane.verify("test -f file").env("A", "b"));
        List<Long> ids = inReview(work("echo one > same"), work("echo two > same"), work("touch other"));
        long child = add(work("cat same; ls other")
                .workspace("worktree:parents")
                .after(ids.get(0))
                .after(ids.get(2)));
        try (Board elsewhere = onHost("elsewhere")) {
            Reviews reviews = elsewhere.reviews();
            assertEquals(
                    Optional.of("kanban-task-" + ids.get(0)),
                    reviews.workspace(ids.get(0)).orElseThrow().branch());
            assertEquals(
                    "other_host",
                    assertThrows(
                                    ConflictException.class,
                                    () -> reviews.diff(
                                            ids.get(0), DiffOptions.defaults(), OutputStream.nullOutputStream()))
                            .code());
            reviews.approve(ids, Approval.withMerge());
            assertEquals(ids, reviews.queue().stream().map(Merge::taskId).toList());
            assertEquals("other_host", elsewhere.tasks().why(ids.get(0)).reason());
        }
        runAll();

        assertEquals("one", git("test -f other && cat same"));
        assertEquals(List.of("completed", "sent_back", "completed"), outcomes(ids.get(1)));
        assertContains(log(child), "one\nother\n");
        board.tasks().forceRetry(List.of(ids.get(0)));
        board.tasks().edit(ids.get(0), task -> task.shell("echo again > same"));
        runAll();
        assertContains(comments(child), "was reworked");
    }
}
