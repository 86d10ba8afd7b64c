package io.kanban.mcp;

import io.kanban.format.field.JsonValues;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Sends progress notifications while a call waits, if the client asked for them, so that the client does not time out.
 * Each gives the seconds waited so far.
 */
final class ProgressNotices {
    /** Well below the minute after which clients commonly give up. */
    private static final long LONGEST_PAUSE_SECONDS = 10;

    private final Consumer<String> out;
    private boolean stopped;

    ProgressNotices(McpSchema.JSONRPCRequest request, Consumer<String> out) {
        this.out = out;
        if (request.params() instanceof Map<?, ?> params && params.get("_meta") instanceof Map<?, ?> meta) {
            Object token = meta.get("progressToken");
            if (token instanceof String || token instanceof Number) {
                schedule(token, 0);
            }
        }
    }

    /** Stops the notifications. The protocol allows none after the call's answer. */
    synchronized void stop() {
        stopped = true;
    }

    private void schedule(Object token, long waited) {
        long pause = Math.max(1, Math.min(waited, LONGEST_PAUSE_SECONDS));
        CompletableFuture.delayedExecutor(pause, TimeUnit.SECONDS).execute(() -> send(token, waited + pause));
    }

    private synchronized void send(Object token, long waited) {
        if (!stopped) {
            out.accept(JsonValues.compact(Map.of(
                    "jsonrpc", McpSchema.JSONRPC_VERSION,
                    "method", McpSchema.METHOD_NOTIFICATION_PROGRESS,
                    "params", Map.of("progressToken", token, "progress", waited))));
            schedule(token, waited);
        }
    }
}
