package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.cli.testing.ReviewedWork;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class McpReviewTest extends AgentTest {
    @Override
    protected Clock boardClock() {
        return null;
    }

    @Test
    void aPlannerReadsTheDiffButOnlyAnApproverMergesOrLiftsALanesReview() throws Exception {
        ReviewedWork.arrange(shell);
        Agent planner = agent();
        assertSays(planner.call("get_task", "{'id': 1, 'part': 'diff'}").text("text"), "+work");
        assertSays(planner.call("get_task", "{'id': 1, 'part': 'fields'}").text("text"), "kanban-task-1");
        assertSays(planner.error("move_task", "{'id': 1, 'action': 'approve', 'merge': true}"), "--allow-approve");
        planner.call("move_task", "{'id': 1, 'action': 'request_changes', 'comment': 'More.', 'at': ['notes:2']}");
        assertSays(planner.call("get_task", "{'id': 1}").text("context"), ">    2 | work");
        assertSays(planner.error("edit_task", "{'id': 1, 'lane': 'unreviewed'}"), "--allow-approve");
        board.lanes().set("unchecked", lane -> lane.review(true));
        assertSays(planner.error("edit_task", "{'id': 1, 'lane': 'unchecked'}"), "--allow-approve");

        ReviewedWork.dispatch(shell);
        agent("--allow-approve").call("move_task", "{'id': 1, 'action': 'approve', 'merge': true}");
        ReviewedWork.dispatch(shell);
        assertEquals("merged", board.reviews().merge(1).orElseThrow().state());
    }
}
