package io.kanban.mcp;

import io.kanban.format.field.JsonValues;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpServerSession;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Answers one client's messages. Most go to the SDK's session; this class handles those for which the SDK departs from
 * the protocol.
 *
 * <p>Calls run in the order of their arrival, on the reading thread, except that one which may wait gets a thread of
 * its own. Cancelling it, or the end of input, interrupts that thread.
 */
final class RequestHandler {
    /** Later revisions of the protocol have no batches. Revisions are dates, so they sort as text. */
    private static final String LAST_REVISION_WITH_BATCHES = "2025-03-26";

    private static final int MOST_IN_BATCH = 100;
    private static final int MOST_WAITING = 500;

    /** The session answers on the thread that gave it the request. */
    private static final ThreadLocal<String> ANSWER = new ThreadLocal<>();

    private final McpServerSession session;
    private final McpJsonMapper mapper;
    private final Predicate<JSONRPCRequest> mayWait;
    private final Consumer<String> out;
    private final Map<Object, Thread> waiting = new ConcurrentHashMap<>();
    private final Set<Object> cancelled = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String revision;

    RequestHandler(
            McpServerSession session, McpJsonMapper mapper, Predicate<JSONRPCRequest> mayWait, Consumer<String> out) {
        this.session = session;
        this.mapper = mapper;
        this.mayWait = mayWait;
        this.out = out;
    }

    /** Takes the JSON of one line: a message, or a batch of them. */
    void receive(@Nullable Object json) {
        String agreed = revision;
        if (!(json instanceof List<?> batch)) {
            receive(json, new LineAnswers(1, false, out));
        } else if (agreed == null || agreed.compareTo(LAST_REVISION_WITH_BATCHES) > 0) {
            out.accept(invalid(null, "a batch needs a session of revision " + LAST_REVISION_WITH_BATCHES));
        } else if (batch.isEmpty() || batch.size() > MOST_IN_BATCH) {
            out.accept(invalid(null, "a batch must hold 1 to " + MOST_IN_BATCH + " messages"));
        } else {
            LineAnswers answers = new LineAnswers(batch.size(), true, out);
            for (Object message : batch) {
                if (message instanceof Map<?, ?> members && McpSchema.METHOD_INITIALIZE.equals(members.get("method"))) {
                    answers.add(invalid(members.get("id"), "initialize cannot be part of a batch"));
                } else {
                    receive(message, answers);
                }
            }
        }
    }

    /** Takes what the session wants to send. */
    void send(JSONRPCMessage message) throws IOException {
        if (message instanceof McpSchema.JSONRPCResponse response) {
            if (response.result() instanceof McpSchema.InitializeResult agreed) {
                revision = agreed.protocolVersion();
            }
            ANSWER.set(mapper.writeValueAsString(message));
        } else {
            out.accept(mapper.writeValueAsString(message));
        }
    }

    /** Ends the calls that wait, and returns once they have been answered. */
    void finish() throws InterruptedException {
        waiting.values().forEach(Thread::interrupt);
        for (Thread thread : waiting.values()) {
            thread.join();
        }
    }

    /** Written by hand, since the SDK has no response whose id is null. */
    static String error(@Nullable Object id, int code, String message) {
        return response(id, "error", new TreeMap<>(Map.<String, Object>of("code", code, "message", message)));
    }

    private void receive(@Nullable Object json, LineAnswers answers) {
        JSONRPCMessage message;
        try {
            message = McpSchema.deserializeJsonRpcMessage(mapper, JsonValues.compact(json));
        } catch (IOException | RuntimeException e) {
            Object id = json instanceof Map<?, ?> members ? members.get("id") : null;
            answers.add(invalid(id, "the message is not one JSON-RPC 2.0 message"));
            return;
        }
        if (message instanceof JSONRPCRequest request) {
            receiveRequest(request, answers);
            return;
        }
        // No other notification asks anything of this server, and it sends no request that a response could answer.
        if (message instanceof JSONRPCNotification notice
                && notice.method().equals("notifications/cancelled")
                && notice.params() instanceof Map<?, ?> params) {
            cancel(params.get("requestId"));
        }
        answers.add(null);
    }

    private void receiveRequest(JSONRPCRequest request, LineAnswers answers) {
        if (request.method().equals(McpSchema.METHOD_PING)) {
            answers.add(response(request.id(), "result", Map.of()));
        } else if (request.method().equals(McpSchema.METHOD_INITIALIZE)) {
            answers.add(initialize(request));
        } else if (revision == null) {
            answers.add(invalid(request.id(), "initialize must come before any request but ping"));
        } else if (isMisshapenCall(request)) {
            answers.add(error(
                    request.id(),
                    McpSchema.ErrorCodes.INVALID_PARAMS,
                    "tools/call takes a name, and its arguments as an object"));
        } else if (!mayWait.test(request)) {
            answers.add(answer(request));
        } else if (waiting.containsKey(request.id())) {
            answers.add(invalid(request.id(), "a call with this id is still running"));
        } else if (waiting.size() >= MOST_WAITING) {
            answers.add(invalid(request.id(), MOST_WAITING + " calls are waiting already"));
        } else {
            Thread thread = new Thread(() -> answerWaiting(request, answers), "kanban-mcp-wait");
            waiting.put(request.id(), thread);
            thread.start();
        }
    }

    private @Nullable String initialize(JSONRPCRequest request) {
        String answer = answer(request);
        if (revision != null) {
            // The SDK would hold back every call until the client sends this notification, though the protocol does not
            // require that. So we send it for the client.
            session.handle(new JSONRPCNotification(
                            McpSchema.JSONRPC_VERSION, McpSchema.METHOD_NOTIFICATION_INITIALIZED, Map.of()))
                    .subscribe();
        }
        return answer;
    }

    /** The SDK would answer with an internal error that names its own classes. */
    private static boolean isMisshapenCall(JSONRPCRequest request) {
        return request.method().equals(McpSchema.METHOD_TOOLS_CALL)
                && !(request.params() instanceof Map<?, ?> params
                        && params.get("name") instanceof String
                        && (params.get("arguments") == null || params.get("arguments") instanceof Map));
    }

    private void answerWaiting(JSONRPCRequest request, LineAnswers answers) {
        ProgressNotices progress = new ProgressNotices(request, out);
        String answer = null;
        try {
            answer = answer(request);
        } finally {
            progress.stop();
            answers.add(cancelled.contains(request.id()) ? null : answer);
            waiting.remove(request.id());
            cancelled.remove(request.id());
        }
    }

    private @Nullable String answer(JSONRPCRequest request) {
        try {
            Mono.defer(() -> session.handle(request))
                    .subscribe(
                            nothing -> {},
                            failure -> ANSWER.set(error(
                                    request.id(),
                                    McpSchema.ErrorCodes.INVALID_PARAMS,
                                    String.valueOf(failure.getMessage()))));
            return ANSWER.get();
        } finally {
            ANSWER.remove();
        }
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

    private static String invalid(@Nullable Object id, String message) {
        return error(id, McpSchema.ErrorCodes.INVALID_REQUEST, message);
    }

    private static String response(@Nullable Object id, String kind, Object content) {
        Map<String, @Nullable Object> response = new LinkedHashMap<>();
        response.put("jsonrpc", McpSchema.JSONRPC_VERSION);
        response.put("id", id);
        response.put(kind, content);
        return JsonValues.compact(response);
    }
}
