package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.TaskStatus;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What a client library would never send, or hides. */
class McpWireTest extends AgentTest {
    private static final String HELLO = """
            {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},\
            "clientInfo":{"name":"test","version":"1"}}}
            {"jsonrpc":"2.0","method":"notifications/initialized"}
            """;

    @Test
    void answersEveryCallInOrderBeforeItEnds() {
        Result result = shell.withStdin(HELLO
                        + call(1, "create_tasks", "{\"tasks\":[{\"title\":\"x\"}]}")
                        + call(2, "claim_task", "{}")
                        + call(3, "complete_task", "{}").strip())
                .run("mcp");

        assertEquals("", result.ok().err());
        assertEquals(
                List.of(0L, 1L, 2L, 3L),
                replies(result).stream().map(reply -> reply.get("id")).toList());
        assertEquals(TaskStatus.DONE, status(1));
        assertEquals("mcp:test", board.tasks().runs(1).get(0).worker());
    }

    @Test
    void aBadLineGetsAnErrorAndTheSessionGoesOn() {
        Result result = shell.withStdin(HELLO
                        + "not json\n\n[1]\n{\"id\":7}\n"
                        + "x".repeat(LineTransport.MAX_MESSAGE_BYTES + 1) + "\n"
                        + call(8, "no_such_tool", "{}")
                        + call(9, "list_tasks", "[]")
                        + "{\"jsonrpc\":\"2.0\",\"id\":10,\"method\":\"ping\"}\n")
                .run("mcp");

        List<Tree> replies = replies(result.ok());
        assertEquals(
                Arrays.asList(0L, null, null, 7L, null, 8L, 9L, 10L),
                replies.stream().map(reply -> reply.get("id")).toList());
        assertEquals(
                List.of(-32700L, -32600L, -32600L, -32600L, -32602L, -32602L),
                replies.subList(1, 7).stream()
                        .map(reply -> reply.get("error.code"))
                        .toList());
        assertEquals(Map.of(), replies.get(7).get("result"));
    }

    @Test
    void aWaitingClaimHoldsUpNoOtherCallAndCanBeCancelled() throws IOException {
        Pipe pipe = Pipe.open();
        try (Running server =
                shell.withStdin(Channels.newInputStream(pipe.source())).start("mcp")) {
            send(pipe, HELLO + call(1, "claim_task", "{\"wait\":\"1h\",\"lanes\":[\"a\"]}"));
            send(pipe, call(2, "create_tasks", "{\"tasks\":[{\"title\":\"awaited\",\"lane\":\"a\"}]}"));
            server.awaitOut("# Task 1: awaited");

            send(
                    pipe,
                    call(3, "claim_task", "{\"wait\":\"1h\"}")
                            + call(4, "claim_task", "{\"wait\":\"1h\",\"lanes\":[\"b\"]}"));
            send(pipe, "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":3}}\n");
            send(pipe, call(5, "create_tasks", "{\"tasks\":[{\"title\":\"unclaimed\"}]}"));
            pipe.sink().close();

            assertEquals(
                    Set.of(0L, 1L, 2L, 4L, 5L),
                    replies(server.result().ok()).stream()
                            .map(reply -> reply.get("id"))
                            .collect(Collectors.toSet()));
        }
        assertEquals(List.of(TaskStatus.RUNNING, TaskStatus.READY), List.of(status(1), status(2)));
    }

    @Test
    void aMissingBoardIsAnErrorAtTheStart() {
        kanban("mcp", "--board", "nowhere").fails(5, "nowhere");
    }

    private static String call(int id, String tool, String arguments) {
        return "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"tools/call\",\"params\":{\"name\":\"%s\",\"arguments\":%s}}\n"
                .formatted(id, tool, arguments);
    }

    private static void send(Pipe pipe, String lines) throws IOException {
        pipe.sink().write(StandardCharsets.UTF_8.encode(lines));
    }

    private static List<Tree> replies(Result result) {
        return result.lines().stream().map(Tree::parse).toList();
    }
}
