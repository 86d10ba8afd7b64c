package io.kanban.it.guide;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Programs;
import io.kanban.it.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BacklogToMergeIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theBacklogEndsUpInMain() {
        Programs.require("git");
        String out = Guide.script(sandbox, "backlog-to-merge.md")
                .unset("KANBAN_BOARD")
                .ok()
                .out();

        assertTrue(out.contains("-eggs 40\n+eggs 4\n"), out);
        assertTrue(out.contains("sent_back"), out);
        assertTrue(out.endsWith("""
                bread 3
                milk 2
                eggs 4
                Merge branch 'kanban-task-2': Add eggs
                Merge branch 'kanban-task-1': Add milk
                Open the shop
                """), out);
    }
}
