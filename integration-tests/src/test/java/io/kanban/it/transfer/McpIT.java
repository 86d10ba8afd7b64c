package io.kanban.it.transfer;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;
import io.modelcontextprotocol.spec.McpSchema;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;

/** The SDK's stdio client and the packaged command. */
class McpIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void anAgentStartedByTheDispatcherReportsOnItsOwnTask() {
        sandbox.kanban("init").ok();
        sandbox.kanban("lane", "set", "agents", "--must-report", "--")
                .with(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        EchoingAgent.class.getName())
                .ok();
        sandbox.kanban("create", "Grüße", "--lane", "agents", "--max-attempts", "1")
                .ok();

        sandbox.kanban("dispatch", "--until-idle").ok();

        try (Board board = Kanban.open(sandbox.board())) {
            String result = board.tasks().get(1).result().orElseThrow();
            assertTrue(result.contains("# Task 1: Grüße"), result);
        }
    }

    /** Completes its task with what it read of it. */
    static final class EchoingAgent {
        public static void main(String[] arguments) {
            ServerParameters server =
                    ServerParameters.builder("kanban").args("mcp").build();
            try (McpSyncClient client = McpClient.sync(
                            new StdioClientTransport(server, new JacksonMcpJsonMapper(new JsonMapper())))
                    .jsonSchemaValidator(
                            (schema, value) -> ValidationResponse.asInvalid("no tool has an output schema"))
                    .initializationTimeout(Command.PATIENCE)
                    .requestTimeout(Command.PATIENCE)
                    .build()) {
                client.initialize();
                call(client, "complete_task", Map.of("result", call(client, "get_task", Map.of())));
            }
            System.exit(0);
        }

        private static String call(McpSyncClient client, String tool, Map<String, Object> arguments) {
            McpSchema.CallToolRequest request =
                    McpSchema.CallToolRequest.builder(tool).arguments(arguments).build();
            return ((McpSchema.TextContent) client.callTool(request).content().get(0)).text();
        }
    }
}
