package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The OpenAPI description, and enough of JSON Schema to hold answers to it. Undescribed fields fail too. */
final class Description {
    private static final Tree DOCUMENT = load();

    private Description() {}

    /** By method and path, such as {@code GET /healthz}. */
    static Map<String, Map<?, ?>> operations() {
        Map<String, Map<?, ?>> operations = new TreeMap<>();
        map(DOCUMENT.get("paths"))
                .forEach((path, methods) -> map(methods)
                        .forEach((method, operation) -> operations.put(
                                method.toString().toUpperCase(Locale.ROOT) + " " + path, map(operation))));
        return operations;
    }

    static void check(HttpResponse<String> response) {
        String request = response.request().method() + " " + response.uri().getRawPath();
        operations().forEach((name, operation) -> {
            if (request.matches(name.replaceAll("\\{\\w+}", "[^/]+"))) {
                int status = response.statusCode();
                Object described = map(operation.get("responses")).get(status < 400 ? "" + status : "default");
                assertNotNull(described, () -> name + " does not describe status " + status);
                checkContent(name, map(map(described).get("content")), response);
            }
        });
    }

    private static void checkContent(String name, Map<?, ?> content, HttpResponse<String> response) {
        String type = response.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
        assertTrue(
                content.isEmpty() ? response.body().isEmpty() : content.containsKey(type), name + " answered " + type);
        if (type.equals("application/json")) {
            assertEquals(
                    List.of(),
                    faults(
                            name,
                            map(map(content.get(type)).get("schema")),
                            Tree.parse(response.body()).value()));
        }
    }

    static List<String> faults(String place, Map<?, ?> schema, Object value) {
        if (schema.get("oneOf") instanceof List<?> choices) {
            return faults(place, map(choices.get(value instanceof List || value == null ? 1 : 0)), value);
        }
        List<?> types = schema.get("type") instanceof List<?> several
                ? several
                : List.of(Objects.requireNonNullElse(schema.get("type"), "object"));
        if (!types.contains(typeOf(value)) && !(value instanceof Long && types.contains("number"))) {
            return List.of(place + " is " + typeOf(value) + ", not " + types);
        }
        List<String> faults = new ArrayList<>();
        if (value instanceof List<?> items) {
            items.forEach(item -> faults.addAll(faults(place + "[]", map(schema.get("items")), item)));
        } else if (value instanceof Map<?, ?> members && schema.get("additionalProperties") == null) {
            Map<?, ?> properties = properties(schema);
            if (!properties.keySet().equals(members.keySet())) {
                return List.of(place + " has " + members.keySet() + ", not " + properties.keySet());
            }
            members.forEach(
                    (name, member) -> faults.addAll(faults(place + "." + name, map(properties.get(name)), member)));
        }
        return faults;
    }

    static Map<?, ?> properties(Map<?, ?> schema) {
        Map<Object, Object> properties = new LinkedHashMap<>(map(schema.get("properties")));
        if (schema.get("allOf") instanceof List<?> parts) {
            parts.forEach(part -> properties.putAll(properties(map(part))));
        }
        return properties;
    }

    static Map<?, ?> schema(String name) {
        return map(DOCUMENT.get("components.schemas." + name));
    }

    /** The object, or the one that it refers to; empty for nothing. */
    static Map<?, ?> map(Object node) {
        Map<?, ?> object = node == null ? Map.of() : (Map<?, ?>) node;
        return object.get("$ref") instanceof String target
                ? map(DOCUMENT.get(target.substring(2).replace('/', '.')))
                : object;
    }

    private static String typeOf(Object value) {
        Map<Class<?>, String> names = Map.of(
                String.class,
                "string",
                Long.class,
                "integer",
                Double.class,
                "number",
                Boolean.class,
                "boolean",
                ArrayList.class,
                "array");
        return value == null ? "null" : names.getOrDefault(value.getClass(), "object");
    }

    private static Tree load() {
        try (InputStream in = WebServer.class.getResourceAsStream("openapi.json")) {
            return Tree.parse(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
