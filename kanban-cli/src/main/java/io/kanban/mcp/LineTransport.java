package io.kanban.mcp;

import io.kanban.InvalidInputException;
import io.kanban.format.field.JsonValues;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Reads and writes MCP messages, one on each line. It replaces the SDK's stdio transport, which ends the session at a
 * malformed line, drops the replies that are still due when input ends, and cannot cancel a call.
 */
final class LineTransport implements McpServerTransportProvider, McpServerTransport {
    static final int MAX_MESSAGE_BYTES = 8 << 20;

    private final McpJsonMapper mapper;
    private final Consumer<String> out;
    private final Predicate<JSONRPCRequest> mayWait;
    private @Nullable RequestHandler requests;
    private McpServerSession.@Nullable Factory sessions;
    private volatile @Nullable RuntimeException lost;

    LineTransport(McpJsonMapper mapper, Consumer<String> out, Predicate<JSONRPCRequest> mayWait) {
        this.mapper = mapper;
        this.out = out;
        this.mayWait = mayWait;
    }

    /** Serves until the input ends and every call has been answered, or until the client stops reading. */
    void serve(InputStream input) throws IOException, InterruptedException {
        RequestHandler client =
                new RequestHandler(Objects.requireNonNull(sessions).create(this), mapper, mayWait, this::write);
        requests = client;
        InputStream in = new BufferedInputStream(input);
        try {
            for (byte[] line = readLine(in); line != null; line = readLine(in)) {
                receive(client, line);
                if (lost != null) {
                    throw lost;
                }
            }
        } finally {
            client.finish();
        }
    }

    /** Keeps at most one byte past the limit. */
    private static byte @Nullable [] readLine(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                return line.size() == 0 ? null : line.toByteArray();
            }
            if (line.size() <= MAX_MESSAGE_BYTES) {
                line.write(next);
            }
        }
        return line.toByteArray();
    }

    private void receive(RequestHandler client, byte[] line) {
        if (line.length > MAX_MESSAGE_BYTES) {
            write(RequestHandler.error(
                    null, McpSchema.ErrorCodes.INVALID_REQUEST, "the message is longer than the limit of 8 MiB"));
            return;
        }
        Object json;
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(line))
                    .toString();
            if (text.isBlank()) {
                return;
            }
            json = JsonValues.parse("the message", text);
        } catch (IOException | InvalidInputException e) {
            String cause = e instanceof InvalidInputException known ? known.getMessage() : "the message is not UTF-8";
            write(RequestHandler.error(null, McpSchema.ErrorCodes.PARSE_ERROR, cause));
            return;
        }
        client.receive(json);
    }

    private synchronized void write(String line) {
        try {
            out.accept(line);
        } catch (RuntimeException gone) {
            lost = gone;
        }
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.fromCallable(() -> {
                    Objects.requireNonNull(requests).send(message);
                    return message;
                })
                .then();
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return mapper.convertValue(data, type);
    }

    @Override
    public void setSessionFactory(McpServerSession.Factory factory) {
        sessions = factory;
    }

    /** The tools never change, so there is nothing to announce. */
    @Override
    public Mono<Void> notifyClients(String method, Object params) {
        return Mono.empty();
    }

    @Override
    public List<String> protocolVersions() {
        return McpServerTransportProvider.super.protocolVersions();
    }

    /** The streams belong to the invocation. */
    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }

    @Override
    public void close() {}
}
