package io.kanban.mcp;

import io.kanban.InvalidInputException;
import io.kanban.format.Suggestions;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RequestArguments;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One argument of a tool: what the client is shown, and what a call is checked against.
 *
 * @param permit without it, the argument is hidden and refused
 */
record ToolParameter(
        String name,
        Map<String, Object> schema,
        boolean needed,
        @Nullable Permit permit) {

    private static final List<String> ID_OR_KEY = List.of("string", "integer");

    static ToolParameter text(String name, String description) {
        return of(name, "string", description);
    }

    static ToolParameter whole(String name, String description) {
        return of(name, "integer", description);
    }

    static ToolParameter flag(String name, String description) {
        return of(name, "boolean", description);
    }

    static ToolParameter texts(String name, String description) {
        return of(name, "array", description).with("items", Map.of("type", "string"));
    }

    /** A task's id or key. Replies give ids as numbers, and they may come back as they are. */
    static ToolParameter task(String name, String description) {
        return text(name, description).with("type", ID_OR_KEY);
    }

    static ToolParameter tasks(String name, String description) {
        return texts(name, description).with("items", Map.of("type", ID_OR_KEY));
    }

    static ToolParameter of(String name, String type, String description) {
        return new ToolParameter(name, Map.of("type", type), false, null).with("description", description);
    }

    ToolParameter with(String keyword, Object value) {
        Map<String, Object> wider = new LinkedHashMap<>(schema);
        wider.put(keyword, value);
        return new ToolParameter(name, wider, needed, permit);
    }

    /** For an argument of one type that null resets. */
    ToolParameter orNull() {
        return with("type", List.of(String.valueOf(schema.get("type")), "null"));
    }

    ToolParameter required() {
        return new ToolParameter(name, schema, true, permit);
    }

    ToolParameter behind(Permit needs) {
        return new ToolParameter(name, schema, needed, needs);
    }

    boolean isOffered(Set<Permit> granted) {
        return permit == null || granted.contains(permit);
    }

    /** A call's arguments, once it is clear that each is known and permitted, and that no required one is missing. */
    static RequestArguments check(Map<?, ?> arguments, List<ToolParameter> params, Set<Permit> granted) {
        RequestArguments given = RequestArguments.lenient(arguments);
        for (String name : given.all().keySet()) {
            ToolParameter param = params.stream()
                    .filter(known -> known.name.equals(name))
                    .findFirst()
                    .orElseThrow(() -> unknown(name, params, granted));
            if (param.permit != null) {
                param.permit.require(granted, "the field '" + name + "'");
            }
        }
        for (ToolParameter param : params) {
            if (param.needed && given.value(param.name).isEmpty()) {
                throw InputErrors.invalid(
                        "the field '" + param.name + "' is missing", String.valueOf(param.schema.get("description")));
            }
        }
        return given;
    }

    private static InvalidInputException unknown(String name, List<ToolParameter> params, Set<Permit> granted) {
        List<String> names = params.stream()
                .filter(param -> param.isOffered(granted))
                .map(ToolParameter::name)
                .toList();
        return InputErrors.invalid(
                "unknown field " + InputErrors.quoted(name) + Suggestions.suggestion(name, names),
                "The fields are: " + String.join(", ", names) + ".");
    }

    /** The JSON Schema of an object that has these members and no others. */
    static Map<String, Object> objectSchema(List<ToolParameter> params, Set<Permit> granted) {
        Map<String, Object> properties = new LinkedHashMap<>();
        params.stream()
                .filter(param -> param.isOffered(granted))
                .forEach(param -> properties.put(param.name, param.schema));
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("type", "object");
        object.put("properties", properties);
        object.put(
                "required",
                params.stream()
                        .filter(ToolParameter::needed)
                        .map(ToolParameter::name)
                        .toList());
        object.put("additionalProperties", false);
        return object;
    }
}
