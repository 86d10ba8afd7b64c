package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.ReviewedWork;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class ReviewApiTest extends ServedTest {
    @Override
    protected Clock boardClock() {
        return null;
    }

    @Test
    void aReviewerReadsTheDiffCommentsOnALineAndQueuesTheMerge() throws Exception {
        ReviewedWork.arrange(shell);
        assertTrue(get("tasks/1/diff").is(200).raw().body().endsWith("+work\n"));
        assertTrue(get("tasks/1/diff?stat=true").is(200).raw().body().contains("1 file changed"));
        get("tasks/" + create("card") + "/diff").refuses(409, "no worktree");

        post("tasks/1/approve", "{'squash': true}").refuses(400, "only with merge");
        post("tasks/1/approve", "{'merge': true, 'squash': true}").ok();
        assertEquals("queued", get("tasks/1").ok().text("merge.state"));
        assertTrue(get("merges").is(200).raw().body().contains("\"target\":\"main\""));

        post("tasks/1/request-changes", "{'reason': 'Wait.', 'at': ['notes:1-2']}")
                .ok();
        assertTrue(board.tasks().comments(1).get(0).text().contains(">    2 | work"));
        assertEquals("withdrawn", get("tasks/1").ok().text("merge.state"));
        assertEquals("", get("tasks/1/diff?since_review=true").is(200).raw().body());
    }
}
