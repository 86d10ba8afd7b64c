package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.ReviewedWork;
import java.nio.file.Files;
import java.nio.file.Path;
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

        assertEquals(1L, get("/page/merges?page=3").ok().get("count"));
        assertEquals("main", get("/page/merges?page=3").ok().text("rows.0.target"));
        post("tasks/1/request-changes", "{'reason': 'Wait.', 'at': ['notes:1-2']}")
                .ok();
        assertTrue(board.tasks().comments(1).get(0).text().contains(">    2 | work"));
        assertEquals("withdrawn", get("tasks/1").ok().text("merge.state"));
        assertEquals("", get("tasks/1/diff?since_review=true").is(200).raw().body());
    }

    @Test
    void aDiffAndAVerdictNameTheSameWork() throws Exception {
        ReviewedWork.arrange(shell);
        String commit = get("tasks/1/revision").ok().text("commit");
        Path draft = Path.of(get("tasks/1").ok().text("workspace_path"), "draft");
        Files.writeString(draft, "seen\n");
        String seen = get("tasks/1/revision").ok().text("snapshot");
        Files.writeString(draft, "unseen\n");

        assertTrue(get("tasks/1/diff?commit=" + seen).is(200).raw().body().contains("+seen\n"));
        assertFalse(get("tasks/1/diff?commit=" + commit).is(200).raw().body().contains("draft"));
        get("tasks/1/diff?commit=--cached").refuses(400, "whole id");
        get("tasks/1/diff?commit=" + "1".repeat(40)).refuses(404, "no commit");
        String ifSeen = "'if_commit': '" + seen + "'}";
        post("tasks/1/approve", "{" + ifSeen).refuses(409, "its last commit is " + commit);
        post("tasks/1/request-changes", "{'reason': 'No.', " + ifSeen).refuses(409, "its last commit is");

        Files.writeString(draft, "seen\n");
        // A merge would land the commit without the draft, which is not what was seen.
        post("tasks/1/approve", "{'merge': true, " + ifSeen).refuses(409, "its last commit is");
        post("tasks/1/approve", "{'merge': true, 'if_commit': '" + commit + "'}")
                .ok();
        post("tasks/1/request-changes", "{'reason': 'No.', " + ifSeen).ok();
        assertEquals(seen, get("tasks/1/revision").ok().text("reviewed"));
    }
}
