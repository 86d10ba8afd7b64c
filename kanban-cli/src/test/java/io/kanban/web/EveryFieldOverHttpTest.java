package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.FieldSample;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.model.DefinitionField;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each described field can be set over HTTP, and is known to openapi.json and to the web board's editor. */
class EveryFieldOverHttpTest extends ServedTest {
    @Test
    void postSetsItAndPatchResetsAndSetsIt() {
        for (FieldSample sample : FieldSample.all()) {
            Tree created = post("tasks", sample.taskJson()).is(201).json();
            long id = (Long) created.get("id");
            assertEquals(sample.json(), created.get(sample.exportedName()));
            sample.assertIn(board.tasks().get(id));

            if (sample.field() != DefinitionField.TITLE) {
                send("PATCH", "tasks/" + id, "{'" + sample.field() + "': null}").ok();
                sample.assertResetIn(board.tasks().get(id));
                send("PATCH", "tasks/" + id, "{" + sample.member() + "}").ok();
                sample.assertIn(board.tasks().get(id));
            }
        }
    }

    @Test
    void openApiDescribesIt() {
        Map<?, ?> input = Description.properties(Description.schema("TaskFields"));
        Map<?, ?> output = Description.properties(Description.schema("Task"));
        for (FieldSample sample : FieldSample.all()) {
            assertTrue(input.containsKey(sample.field().toString()), "TaskFields lacks " + sample.field());
            assertTrue(output.containsKey(sample.exportedName()), "Task lacks " + sample.exportedName());
        }
    }

    @Test
    void theEditorHasAnInputForIt() {
        String editor = get("/assets/editor.js").is(200).raw().body();
        for (DefinitionField field : DefinitionField.ALL) {
            assertTrue(editor.matches("(?s).*(name|from): '" + field + "'.*"), "editor.js lacks " + field);
        }
    }
}
