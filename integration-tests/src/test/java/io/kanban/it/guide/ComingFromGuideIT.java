package io.kanban.it.guide;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ComingFromGuideIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theQueuedTaskPrintsWhatMapSorted() {
        Result result = Guide.script(sandbox, "coming-from.md").ok();

        assertTrue(result.out().endsWith("(completed) <==\napple\npear\n"), result::toString);
    }
}
