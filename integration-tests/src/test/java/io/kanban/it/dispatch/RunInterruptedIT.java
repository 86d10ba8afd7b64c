package io.kanban.it.dispatch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RunInterruptedIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void ctrlCSaysThatAnotherDispatcherGoesOn() {
        sandbox.kanban("init").ok();
        sandbox.kanban("dispatch", "--detach").ok();
        sandbox.write("jobs.jsonl", "{\"shell\":\"exec sleep 600\"}");
        Background run = sandbox.kanban("run", "jobs.jsonl", "--batch", "b")
                .under("env", "--default-signal=INT")
                .start();
        await().atMost(Command.PATIENCE).until(() -> run.err().contains("runs this batch"));
        String said = run.signal("INT").finish().expect(130).err();
        assertTrue(said.contains("batch b goes on") && said.contains("kanban wait --batch b"), said);
        assertFalse(said.contains("stopped before"), said);
    }
}
