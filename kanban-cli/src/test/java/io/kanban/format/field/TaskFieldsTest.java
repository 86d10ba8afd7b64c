package io.kanban.format.field;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.format.time.Zone;
import io.kanban.internal.model.Definition;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TaskFieldsTest {
    private final TaskFields fields = new TaskFields(Path.of("/home/me"), Instant.EPOCH, Zone.UTC);

    @Test
    void changesOnlyWhatIsNamedAndNullResets() {
        NewTask.Builder task = fields
                .create(Map.of(
                        "shell",
                        "make",
                        "lane",
                        "x",
                        "priority",
                        3,
                        "timeout",
                        "5m",
                        "env",
                        Map.of("A", "1", "B", "2")))
                .toBuilder();

        fields.change(
                task, members("{\"lane\": null, \"timeout\": null, \"timeout_seconds\": 7, \"env\": {\"A\": null}}"));

        Definition changed = Definition.of(task.build());
        assertEquals(
                List.of("make", "default", 3, 7000L, Map.of("B", "2"), "/home/me"),
                List.of(
                        changed.title,
                        changed.lane,
                        changed.priority,
                        changed.timeoutMillis,
                        changed.env,
                        changed.createdFrom));
    }

    @Test
    void takesOnlyTheExactNamesOfADefinition() {
        for (String name : List.of("status", "result", "id", "Shell", "colour")) {
            String message = assertThrows(
                            InvalidInputException.class, () -> fields.create(Map.of("title", "x", name, "done")))
                    .getMessage();

            assertTrue(message.startsWith("unknown field '" + name + "'"), message);
        }
    }

    private static Map<String, Object> members(String json) {
        Map<String, Object> members = new HashMap<>();
        ((Map<?, ?>) JsonValues.parse("the body", json)).forEach((name, value) -> members.put((String) name, value));
        return members;
    }
}
