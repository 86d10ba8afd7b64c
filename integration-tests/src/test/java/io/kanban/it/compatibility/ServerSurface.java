package io.kanban.it.compatibility;

import io.kanban.it.Background;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Asks a build's servers for their routes, metrics and tools. Other tests check that they do as they describe. */
final class ServerSurface {
    private static final JsonMapper JSON = new JsonMapper();

    private final Release release;
    private final Sandbox sandbox;
    private final Surface surface;
    private JsonNode document;

    ServerSurface(Release release, Sandbox sandbox, Surface surface) {
        this.release = release;
        this.sandbox = sandbox;
        this.surface = surface;
    }

    void addRoutes() {
        Background server = release.kanban(sandbox, "serve", "--json", "--port", "0")
                .start()
                .awaitOutput("\"token\"");
        JsonNode started = JSON.readTree(server.out());
        document = JSON.readTree(get(started, "/api/v1/openapi.json"));
        get(started, "/metrics")
                .lines()
                .filter(line -> line.startsWith("# TYPE "))
                .forEach(line -> surface.add("metrics", line.substring(7).replace(' ', ':')));
        server.signal("TERM").finish();
        for (var path : document.get("paths").properties()) {
            for (var method : path.getValue().properties()) {
                if (method.getValue().isObject()) {
                    addRoute(method.getKey() + " " + path.getKey(), method.getValue());
                }
            }
        }
    }

    void addTools() {
        Background server = release.kanban(sandbox, "mcp", "--allow-commands", "--allow-approve", "--allow-force")
                .start()
                .send("""
                        {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",\
                        "capabilities":{},"clientInfo":{"name":"test","version":"1"}}}""")
                .awaitOutput("serverInfo")
                .send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}")
                .send("{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/list\"}")
                .awaitOutput("inputSchema");
        String reply = server.closeInput().finish().lines().get(1);
        for (JsonNode tool : JSON.readTree(reply).at("/result/tools")) {
            String subject = "tool " + tool.get("name").asString();
            describe(tool.get("inputSchema"), "", true, fact -> surface.add(subject, fact));
        }
    }

    private void addRoute(String route, JsonNode operation) {
        Consumer<String> request = fact -> surface.add("route " + route, fact);
        request.accept("exists");
        for (JsonNode listed : operation.path("parameters")) {
            JsonNode parameter = resolve(listed);
            String name =
                    parameter.get("in").asString() + "." + parameter.get("name").asString();
            request.accept(parameter.path("required").asBoolean(false) ? name : name + "?");
            describe(parameter.get("schema"), name, true, request);
        }
        resolve(operation.path("requestBody"))
                .path("content")
                .forEach(content -> describe(content.path("schema"), "body", true, request));
        for (var response : operation.get("responses").properties()) {
            Consumer<String> answer = fact -> surface.add("route " + route + " " + response.getKey(), fact);
            JsonNode described = resolve(response.getValue());
            answer.accept("exists");
            described.path("headers").propertyNames().forEach(name -> answer.accept("header." + name));
            described.path("content").forEach(content -> describe(content.path("schema"), "", false, answer));
        }
    }

    /** An input that may be left out is marked with a question mark, so that making it required loses a fact. */
    private void describe(JsonNode listed, String path, boolean isInput, Consumer<String> facts) {
        JsonNode schema = resolve(listed);
        JsonNode type = schema.path("type");
        (type.isString() ? JSON.createArrayNode().add(type) : type)
                .forEach(name -> facts.accept(path + ":" + name.asString()));
        schema.path("enum").forEach(value -> facts.accept(path + "=" + value.asString("null")));
        for (var field : schema.path("properties").properties()) {
            String name = path + "." + field.getKey();
            boolean required = schema.path("required")
                    .valueStream()
                    .anyMatch(each -> each.asString().equals(field.getKey()));
            facts.accept(isInput && !required ? name + "?" : name);
            describe(field.getValue(), name, isInput, facts);
        }
        if (schema.has("items")) {
            describe(schema.get("items"), path + "[]", isInput, facts);
        }
        for (String keyword : new String[] {"oneOf", "anyOf", "allOf"}) {
            schema.path(keyword).forEach(choice -> describe(choice, path, isInput, facts));
        }
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? document.at(node.get("$ref").asString().substring(1)) : node;
    }

    private static String get(JsonNode server, String path) {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(server.get("url").asString() + path))
                .header("Authorization", "Bearer " + server.get("token").asString())
                .build();
        return Io.get(() -> HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()))
                .body();
    }
}
