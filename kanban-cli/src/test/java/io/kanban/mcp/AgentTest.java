package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Starts agents on the test's board, and ends them. */
abstract class AgentTest extends CommandTest {
    private final List<Agent> agents = new ArrayList<>();

    Agent agent(String... flags) throws IOException {
        agents.add(new Agent(shell, flags));
        return agents.get(agents.size() - 1);
    }

    long create(NewTask.Builder task) {
        return board.tasks().create(task.build()).id();
    }

    TaskStatus status(long id) {
        return board.tasks().get(id).status();
    }

    static void assertSays(String text, String... words) {
        for (String word : words) {
            assertTrue(text.contains(word), () -> "no '" + word + "' in: " + text);
        }
    }

    @AfterEach
    void endAgents() throws IOException {
        for (Agent agent : agents) {
            agent.close();
        }
    }
}
