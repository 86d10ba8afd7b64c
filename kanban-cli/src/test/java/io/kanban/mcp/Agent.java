package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.kanban.cli.Cli;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.testing.Shell;
import io.kanban.cli.testing.Tree;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** The SDK's client, joined by pipes to a {@code kanban mcp} that runs in this JVM. */
final class Agent implements AutoCloseable {
    private static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(new JsonMapper());

    private final Pipe requests = Pipe.open();
    private final Pipe replies = Pipe.open();
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();
    final McpSyncClient client;

    Agent(Shell shell, String... flags) throws IOException {
        Invocation invocation = shell.withStdin(Channels.newInputStream(requests.source()))
                .invocation(
                        Channels.newOutputStream(replies.sink()),
                        System.err,
                        Stream.concat(Stream.of("mcp"), Stream.of(flags)).toArray());
        new Thread(() -> exit.complete(Cli.run(invocation))).start();
        client = McpClient.sync(new Pipes())
                .jsonSchemaValidator((schema, value) -> ValidationResponse.asInvalid("no tool has an output schema"))
                .initializationTimeout(Duration.ofMinutes(1))
                .requestTimeout(Duration.ofMinutes(1))
                .build();
        client.initialize();
    }

    /** The reply to a call that must succeed. The arguments are JSON, with ' for ". */
    Tree call(String tool, String arguments) {
        return reply(tool, arguments, false);
    }

    /** The code, message and hint of a call that must fail, on one line. */
    String error(String tool, String arguments) {
        Tree error = reply(tool, arguments, true).at("error");
        assertNotNull(error.get("hint"));
        return error.text("code") + ": " + error.text("message") + " / " + error.text("hint");
    }

    private Tree reply(String tool, String arguments, boolean failure) {
        McpSchema.CallToolResult result = client.callTool(McpSchema.CallToolRequest.builder(tool)
                .arguments(MAPPER, arguments.replace('\'', '"'))
                .build());
        String text = ((McpSchema.TextContent) result.content().get(0)).text();
        assertEquals(failure, result.isError(), text);
        return Tree.parse(text);
    }

    @Override
    public void close() throws IOException {
        client.closeGracefully();
        requests.sink().close();
        assertEquals(0, exit.orTimeout(1, TimeUnit.MINUTES).join());
        replies.sink().close();
    }

    private final class Pipes implements McpClientTransport {
        @Override
        public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
            Thread reader = new Thread(() -> {
                try (BufferedReader lines =
                        new BufferedReader(Channels.newReader(replies.source(), StandardCharsets.UTF_8))) {
                    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                        handler.apply(Mono.just(McpSchema.deserializeJsonRpcMessage(MAPPER, line)))
                                .subscribe();
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            reader.setDaemon(true);
            return Mono.fromRunnable(reader::start);
        }

        @Override
        public Mono<Void> sendMessage(JSONRPCMessage message) {
            return Mono.fromCallable(() -> requests.sink()
                            .write(StandardCharsets.UTF_8.encode(MAPPER.writeValueAsString(message) + "\n")))
                    .then();
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return MAPPER.convertValue(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
