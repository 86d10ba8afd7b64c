package io.kanban.cli.mcp;

import io.kanban.InvalidInputException;
import io.kanban.cli.Output;
import io.kanban.cli.transfer.JsonValues;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One message a line, over a command's streams. The SDK's own stdio transport ends the session at a malformed line, drops
 * the replies that are still due when input ends, and cannot cancel a call.
 *
 * <p>Calls run in the order of their arrival, on the reading thread, except that one which may wait gets a thread of
 * its own. Cancelling it, or the end of input, interrupts that thread.
 */
final class LineTransport implements McpServerTransportProvider, McpServerTransport {
    static final int MAX_MESSAGE_BYTES = 8 << 20;

    private final McpJsonMapper mapper;
    private final Output out;
    private final Predicate<JSONRPCRequest> mayWait;
    private final Map<Object, Thread> waiting = new ConcurrentHashMap<>();
    private final Set<Object> cancelled = ConcurrentHashMap.newKeySet();
    private McpServerSession.@Nullable Factory sessions;
    private volatile Output.@Nullable Lost lost;

    LineTransport(McpJsonMapper mapper, Output out, Predicate<JSONRPCRequest> mayWait) {
        this.mapper = mapper;
        this.out = out;
        this.mayWait = mayWait;
    }

    /** Serves until the input ends and every call has been answered, or until the client stops reading. */
    void serve(InputStream input) throws IOException, InterruptedException {
        McpServerSession session = Objects.requireNonNull(sessions).create(this);
        InputStream in = new BufferedInputStream(input);
        try {
            for (byte[] line = readLine(in); line != null; line = readLine(in)) {
                JSONRPCMessage message = parse(line);
                if (message != null) {
                    receive(session, message);
                }
                if (lost != null) {
                    throw lost;
                }
            }
        } finally {
            waiting.values().forEach(Thread::interrupt);
            for (Thread thread : waiting.values()) {
                thread.join();
            }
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

    private @Nullable JSONRPCMessage parse(byte[] line) {
        if (line.length > MAX_MESSAGE_BYTES) {
            refuse(null, McpSchema.ErrorCodes.INVALID_REQUEST, "the message is longer than the limit of 8 MiB");
            return null;
        }
        String text;
        Object value;
        try {
            text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(line))
                    .toString();
            if (text.isBlank()) {
                return null;
            }
            value = JsonValues.parse("the message", text);
        } catch (IOException | InvalidInputException e) {
            String cause = e instanceof InvalidInputException known ? known.getMessage() : "the message is not UTF-8";
            refuse(null, McpSchema.ErrorCodes.PARSE_ERROR, cause);
            return null;
        }
        try {
            return McpSchema.deserializeJsonRpcMessage(mapper, text);
        } catch (IOException | RuntimeException e) {
            Object id = value instanceof Map<?, ?> members ? members.get("id") : null;
            refuse(id, McpSchema.ErrorCodes.INVALID_REQUEST, "the message is not one JSON-RPC 2.0 message");
            return null;
        }
    }

    private void receive(McpServerSession session, JSONRPCMessage message) {
        if (message instanceof JSONRPCNotification notice && notice.method().equals("notifications/cancelled")) {
            cancel(notice.params() instanceof Map<?, ?> params ? params.get("requestId") : null);
        } else if (message instanceof JSONRPCRequest request && isMisshapenCall(request)) {
            refuse(
                    request.id(),
                    McpSchema.ErrorCodes.INVALID_PARAMS,
                    "tools/call takes a name, and its arguments as an object");
        } else if (message instanceof JSONRPCRequest request && mayWait.test(request)) {
            Thread thread = new Thread(() -> handleWaiting(session, request), "kanban-mcp-wait");
            if (waiting.putIfAbsent(request.id(), thread) == null) {
                thread.start();
            } else {
                refuse(request.id(), McpSchema.ErrorCodes.INVALID_REQUEST, "a call with this id is still running");
            }
        } else {
            handle(session, message);
        }
    }

    /** The SDK would answer with an internal error that names its own classes. */
    private static boolean isMisshapenCall(JSONRPCRequest request) {
        return request.method().equals(McpSchema.METHOD_TOOLS_CALL)
                && !(request.params() instanceof Map<?, ?> params
                        && params.get("name") instanceof String
                        && (params.get("arguments") == null || params.get("arguments") instanceof Map));
    }

    private void handleWaiting(McpServerSession session, JSONRPCRequest request) {
        try {
            handle(session, request);
        } finally {
            waiting.remove(request.id());
            cancelled.remove(request.id());
        }
    }

    private void handle(McpServerSession session, JSONRPCMessage message) {
        // It subscribes and does not block: the session holds back a call until the client has said it is initialised.
        Mono.defer(() -> session.handle(message)).subscribe(nothing -> {}, failure -> {
            if (message instanceof JSONRPCRequest request) {
                refuse(request.id(), McpSchema.ErrorCodes.INVALID_PARAMS, String.valueOf(failure.getMessage()));
            }
        });
    }

    private void cancel(@Nullable Object id) {
        if (id != null) {
            waiting.computeIfPresent(id, (same, thread) -> {
                cancelled.add(id);
                thread.interrupt();
                return thread;
            });
        }
    }

    /** Written by hand, since the SDK has no response whose id is null. */
    private void refuse(@Nullable Object id, int code, String message) {
        Map<String, @Nullable Object> response = new LinkedHashMap<>();
        response.put("jsonrpc", McpSchema.JSONRPC_VERSION);
        response.put("id", id);
        response.put("error", new TreeMap<>(Map.<String, Object>of("code", code, "message", message)));
        write(JsonValues.compact(response));
    }

    private synchronized void write(String line) {
        try {
            out.line(line);
            out.flush();
        } catch (Output.Lost gone) {
            lost = gone;
        }
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.fromCallable(() -> {
                    boolean unwanted = message instanceof McpSchema.JSONRPCResponse response
                            && response.id() != null
                            && cancelled.contains(response.id());
                    if (!unwanted) {
                        write(mapper.writeValueAsString(message));
                    }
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
