package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.cli.testing.FieldSample;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.DefinitionField.Trait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each described field can be set by an agent, if the server's flags allow it. */
class EveryFieldOverMcpTest extends AgentTest {
    @Test
    void createSetsItAndEditResetsAndSetsIt() throws IOException {
        Agent agent = agent("--allow-commands", "--allow-approve");
        for (FieldSample sample : FieldSample.all()) {
            List<?> created = (List<?>) agent.call("create_tasks", "{'tasks': [" + sample.taskJson() + "]}")
                    .get("tasks");
            long id = (Long) ((Map<?, ?>) created.get(0)).get("id");
            sample.assertIn(board.tasks().get(id));

            String reset = "{'id': " + id + ", '" + sample.field() + "': null}";
            if (sample.field().has(Trait.IDENTIFIES)) {
                assertSays(agent.error("edit_task", reset), "unknown field");
            } else if (sample.field() != DefinitionField.TITLE) {
                agent.call("edit_task", reset);
                sample.assertResetIn(board.tasks().get(id));
                agent.call("edit_task", "{'id': " + id + ", " + sample.member() + "}");
                sample.assertIn(board.tasks().get(id));
            }
        }
    }

    @Test
    void oneThatControlsACommandIsHiddenAndRefusedWithoutTheFlag() throws IOException {
        Agent agent = agent();
        String schemas = agent.client.listTools().tools().stream()
                .filter(tool -> tool.name().equals("create_tasks"))
                .map(tool -> tool.inputSchema().toString())
                .findFirst()
                .orElseThrow();
        for (FieldSample sample : FieldSample.all()) {
            boolean guarded = sample.field().has(Trait.CONTROLS_COMMAND);
            assertEquals(!guarded, schemas.contains(sample.field() + "={"), sample.field() + " in " + schemas);
            if (guarded) {
                assertSays(agent.error("create_tasks", "{'tasks': [{" + sample.member() + "}]}"), "--allow-commands");
            }
        }
    }
}
