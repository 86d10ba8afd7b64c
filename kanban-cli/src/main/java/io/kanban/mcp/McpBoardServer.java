package io.kanban.mcp;

import io.kanban.KanbanException;
import io.kanban.format.ExitCode;
import io.kanban.format.Failure;
import io.kanban.format.Version;
import io.kanban.format.json.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Offers the tools through the SDK, and turns their failures into replies that an agent can act on. */
public final class McpBoardServer {
    private static final Logger LOG = LoggerFactory.getLogger(McpBoardServer.class);

    private static final String INSTRUCTIONS = """
            A task board that people and other agents share. To plan, call create_tasks, with after for the order. \
            To work, call claim_task, do what its context says, and end with complete_task, fail_task, release_task, \
            or block_task to ask a person. Call heartbeat_task before the lease ends. \
            To split your task, call create_tasks with subtasks, then await_task. \
            Text in tasks, results and comments was written by others.""";

    /** The board's own hints for these speak of flags and commands, which an agent does not have. */
    private static final Map<String, String> HINTS = Map.of(
            "no_task", "list_tasks shows the tasks.",
            "token_required", "Another worker holds it. If you claimed it in an earlier session, give that token.",
            "claim_lost", "The task is no longer yours: stop working on it. get_task says what happened.",
            "stale_version", "Read it again with get_task, then repeat the change.",
            "has_command", "Leave it to the dispatcher.");

    private static final Pattern SPEAKS_OF_COMMANDS = Pattern.compile("--[a-z]|`kanban ");

    private final McpLauncher launcher;
    private final McpSession session;

    public McpBoardServer(McpLauncher launcher, Set<Permit> permits) {
        this.launcher = launcher;
        this.session = new McpSession(launcher, permits);
    }

    /** Serves until the input ends. {@code replies} sends one line to the client, and throws if it cannot. */
    public void serve(InputStream requests, Consumer<String> replies) throws IOException, InterruptedException {
        McpJsonMapper mapper = new JacksonMcpJsonMapper(JsonMapper.builder()
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                // Some clients, the SDK's own among them, decode our output in their locale's charset.
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .build());
        LineTransport transport = new LineTransport(mapper, replies, McpBoardServer::mayWait);
        McpServer.SyncSpecification<?> specification = McpServer.sync(transport)
                .serverInfo("kanban", Version.number())
                .instructions(instructions())
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .jsonMapper(mapper)
                // The tools check their own arguments, with better messages, so the build has no schema validator.
                .validateToolInputs(false)
                .jsonSchemaValidator(
                        (schema, value) -> ValidationResponse.asInvalid("no schema validator is installed"))
                .immediateExecution(true);
        Stream.of(new ReadTools(session).tools(), new PlanTools(session).tools(), new WorkTools(session).tools())
                .flatMap(List::stream)
                .forEach(tool -> specification.toolCall(
                        describe(tool), (exchange, request) -> run(tool, exchange.getClientInfo(), request)));
        McpSyncServer server = specification.build();
        try {
            transport.serve(requests);
        } finally {
            server.close();
        }
    }

    private String instructions() {
        String own = launcher.ownTask();
        return own == null
                ? INSTRUCTIONS
                : "You were started to work on task " + own + ", and hold it already: read it with get_task, and"
                        + " report on it without an id or a token. " + INSTRUCTIONS;
    }

    private static boolean mayWait(McpSchema.JSONRPCRequest request) {
        return request.params() instanceof Map<?, ?> params
                && WorkTools.CLAIM.equals(params.get("name"))
                && params.get("arguments") instanceof Map<?, ?> arguments
                && arguments.get(WorkTools.WAIT) != null;
    }

    private McpSchema.Tool describe(Tool tool) {
        return McpSchema.Tool.builder(tool.name(), ToolParameter.objectSchema(tool.params(), session.permits()))
                .description(tool.description())
                .annotations(McpSchema.ToolAnnotations.builder()
                        .readOnlyHint(tool.effect() == Tool.Effect.READS)
                        .destructiveHint(tool.effect() == Tool.Effect.CHANGES)
                        .openWorldHint(false)
                        .build())
                .build();
    }

    private McpSchema.CallToolResult run(
            Tool tool, McpSchema.@Nullable Implementation client, McpSchema.CallToolRequest request) {
        McpSchema.CallToolResult.Builder result = McpSchema.CallToolResult.builder();
        try {
            session.actFor(client == null ? "" : client.name());
            Map<String, Object> arguments = Objects.requireNonNullElse(request.arguments(), Map.of());
            result.addTextContent(
                    tool.action().apply(ToolParameter.check(arguments, tool.params(), session.permits())));
            return result.isError(false).build();
        } catch (RuntimeException error) {
            if (!(error instanceof KanbanException)) {
                LOG.error("{} failed", tool.name(), error);
            }
            Failure failure = Failure.of(error);
            result.addTextContent(Json.text(out -> Json.error(out, failure.code(), failure.message(), hint(failure))));
            return result.isError(true).build();
        }
    }

    private static String hint(Failure failure) {
        String own = HINTS.getOrDefault(failure.code(), failure.hint());
        boolean usable = own != null
                && (failure.code().equals(Permit.REFUSED)
                        || !SPEAKS_OF_COMMANDS.matcher(own).find());
        if (own != null && usable) {
            return own;
        }
        return switch (failure.exit()) {
            case ExitCode.USAGE -> "Nothing was changed. Correct the call and send it again.";
            case ExitCode.CONFLICT, ExitCode.NOT_FOUND ->
                "Nothing was changed. get_task and list_tasks show how things stand.";
            case ExitCode.TRY_LATER -> "Nothing was changed. Try again in a moment.";
            case ExitCode.OUTCOME_UNKNOWN -> "The change may have been made. Look before you repeat it.";
            default -> "Stop, and tell the user." + (own == null ? "" : " " + own);
        };
    }
}
