package io.kanban.web;

import static io.kanban.web.Description.map;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class OpenApiTest extends ServedTest {
    @Test
    void describesExactlyThePublicRoutesWithTheirParametersAndFields() {
        Map<String, Route> routes = new TreeMap<>();
        server.routes().stream()
                .filter(route -> !route.path().matches("/|/page/.*|/assets/.*"))
                .forEach(route -> routes.put(route.method() + " " + route.path(), route));
        assertEquals(routes.keySet(), Description.operations().keySet());

        Description.operations().forEach((name, operation) -> {
            Route route = routes.get(name);
            assertEquals(Set.copyOf(route.parameters()), parameters(operation, "query"), name);
            Set<String> inPath = Pattern.compile("\\{(\\w+)}")
                    .matcher(name)
                    .results()
                    .map(found -> found.group(1))
                    .collect(Collectors.toSet());
            assertEquals(inPath, parameters(operation, "path"), name);
            Map<?, ?> json =
                    map(map(map(operation.get("requestBody")).get("content")).get("application/json"));
            assertEquals(
                    Set.copyOf(route.fields()),
                    map(map(json.get("schema")).get("properties")).keySet(),
                    name);
        });
        assertEquals("3.1.0", get("openapi.json").ok().get("openapi"));
    }

    @Test
    void describesExactlyTheFieldsThatDefineATask() {
        String hint = post("tasks", "{'zzz': 1}").is(400).json().text("error.hint");

        assertEquals(
                Set.of(hint.replaceAll(".*: |\\.$", "").split(", ")),
                Description.properties(Description.schema("TaskFields")).keySet());
    }

    @Test
    void anAnswerThatStraysFromTheDescriptionIsNoticed() {
        Map<?, ?> schema = Description.schema("Resource");
        Map<String, Object> sound = Map.of(
                "name",
                "gpu",
                "limit",
                1L,
                "in_use",
                0L,
                "queued",
                0L,
                "rate",
                "5/s",
                "recent_starts",
                0L,
                "prefix",
                false,
                "ordered",
                false);
        Map<String, Object> wrongType = new HashMap<>(sound);
        wrongType.put("limit", "1");
        Map<String, Object> incomplete = new HashMap<>(sound);
        incomplete.remove("in_use");

        assertEquals(List.of(), Description.faults("r", schema, sound));
        assertEquals(1, Description.faults("r", schema, wrongType).size());
        assertEquals(1, Description.faults("r", schema, incomplete).size());
    }

    private static Set<Object> parameters(Map<?, ?> operation, String place) {
        List<?> all = operation.get("parameters") instanceof List<?> list ? list : List.of();
        return all.stream()
                .map(Description::map)
                .filter(parameter -> parameter.get("in").equals(place))
                .map(parameter -> (Object) parameter.get("name"))
                .collect(Collectors.toSet());
    }
}
