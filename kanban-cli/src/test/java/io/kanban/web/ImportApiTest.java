package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.Tree;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ImportApiTest extends ServedTest {
    private static final String SHEET = "Task,Status,Owner,Colour\nPack,Doing,crew,red\nLoad,Done,,\n";
    private static final String PIPELINE = "params: {DAY: }\ntasks: {a: {run: x}, b: {run: y, after: a}}";

    @Test
    void previewsABacklogAndThenImportsItOnce() {
        Tree preview = upload("?dry_run&limit=1&map=Owner%3Dlane", SHEET).ok();

        assertEquals(2L, preview.get("created"));
        assertEquals(List.of("crew"), preview.at("tasks").each("lane"));
        assertTrue(preview.text("notices.0").contains("'Colour'"), preview::toString);
        assertEquals(List.of(), get("tasks").ok().value());
        assertEquals(2L, upload("", SHEET).is(201).json().get("created"));
        assertEquals(2L, upload("", SHEET).ok().get("existing"));
    }

    @Test
    void fillsAPipelinesParametersButNeverFromTheServersOwnVariables() {
        upload("?name=n.yaml", PIPELINE).refuses(400, "n.yaml:1:10: the parameter DAY is missing");
        upload("?env=PATH", PIPELINE).refuses(400, "NAME=VALUE");
        upload("?format=hermes", PIPELINE).refuses(400, "named as a file");
        upload("", "tasks: {a: {after: a}}").refuses(409, "cycle");
        upload("?env=DAY%3Dmon&batch=n", PIPELINE).is(201);

        assertEquals(Map.of("DAY", "mon"), board.tasks().get("n/b").env());
    }

    private Reply upload(String query, String file) {
        return send(request("import" + query).POST(BodyPublishers.ofString(file)));
    }
}
