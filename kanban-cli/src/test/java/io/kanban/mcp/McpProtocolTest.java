package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Tree;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What the protocol's specification asks of a server: its life cycle, batches, progress and true descriptions. */
class McpProtocolTest extends AgentTest {
    private static final String READY = "{'jsonrpc':'2.0','method':'notifications/initialized'}";

    private static String initialize(String revision) {
        return request(
                0,
                "initialize",
                "{'protocolVersion':'" + revision + "','capabilities':{},'clientInfo':{'name':'t','version':'1'}}");
    }

    private static String request(int id, String method, String params) {
        return "{'jsonrpc':'2.0','id':%d,'method':'%s','params':%s}".formatted(id, method, params);
    }

    private static String call(int id, String tool, String arguments) {
        return request(id, "tools/call", "{'name':'%s','arguments':%s}".formatted(tool, arguments));
    }

    private static String batch(String... messages) {
        return "[" + String.join(",", messages) + "]";
    }

    private static String lines(String... messages) {
        return (String.join("\n", messages) + "\n").replace('\'', '"');
    }

    private List<Tree> replies(String... messages) {
        return shell.withStdin(lines(messages)).run("mcp").ok().lines().stream()
                .map(Tree::parse)
                .toList();
    }

    private static List<Object> ids(Tree batch) {
        return ((List<?>) batch.value())
                .stream().<Object>map(reply -> ((Map<?, ?>) reply).get("id")).toList();
    }

    @Test
    void everyRequestIsAnsweredAtEveryStage() {
        List<Tree> replies = replies(
                request(1, "ping", "{}"),
                request(2, "tools/list", "{}"),
                initialize("2025-06-18"),
                request(3, "ping", "{}"),
                call(4, "list_tasks", "{}"));
        assertEquals(
                List.of(1L, 2L, 0L, 3L, 4L),
                replies.stream().map(reply -> reply.get("id")).toList());
        assertEquals(Map.of(), replies.get(0).get("result"));
        assertEquals(-32600L, replies.get(1).get("error.code"));
        assertEquals(Map.of(), replies.get(3).get("result"));
        assertEquals(false, replies.get(4).get("result.isError"));
    }

    @Test
    void aBatchGetsOneArrayOfAnswers() {
        List<Tree> replies = replies(
                initialize("2025-03-26"),
                batch(READY),
                batch(call(1, "create_tasks", "{'tasks':[{'title':'x'}]}"), READY, "7", request(2, "nothing", "{}")),
                batch(),
                batch(initialize("2025-03-26")),
                batch(Collections.nCopies(101, request(3, "ping", "{}")).toArray(String[]::new)));
        assertEquals(5, replies.size());
        assertEquals(Arrays.asList(1L, null, 2L), ids(replies.get(1)));
        assertEquals(TaskStatus.READY, status(1));
        assertEquals(-32600L, replies.get(2).get("error.code"));
        assertEquals(-32600L, replies.get(3).get("0.error.code"));
        assertSays(replies.get(4).text("error.message"), "100");
    }

    @Test
    void aRevisionWithoutBatchesRefusesThem() {
        List<Tree> replies = replies(initialize("2025-06-18"), READY, batch(request(1, "ping", "{}")));
        assertEquals(-32600L, replies.get(1).get("error.code"));
    }

    @Test
    void aWaitReportsProgressUntilItsBatchIsAnswered() throws IOException {
        String waiting = request(
                1, "tools/call", "{'name':'claim_task','arguments':{'wait':'1h'},'_meta':{'progressToken':'p'}}");
        Pipe pipe = Pipe.open();
        try (Running server =
                shell.withStdin(Channels.newInputStream(pipe.source())).start("mcp")) {
            pipe.sink()
                    .write(StandardCharsets.UTF_8.encode(
                            lines(initialize("2025-03-26"), READY, batch(waiting, request(2, "ping", "{}")))));
            server.awaitOut("\"progress\":2");
            assertFalse(server.out().contains("\"id\":2"));
            create(NewTask.titled("awaited"));
            server.awaitOut("# Task 1: awaited");
            pipe.sink().close();
            List<Tree> sent =
                    server.result().ok().lines().stream().map(Tree::parse).toList();
            assertEquals("notifications/progress", sent.get(1).get("method"));
            assertEquals("p", sent.get(1).get("params.progressToken"));
            assertEquals(1L, sent.get(1).get("params.progress"));
            assertEquals(Set.of(1L, 2L), Set.copyOf(ids(sent.get(sent.size() - 1))));
        }
    }

    @Test
    void theSchemasAllowIdsAsRepliesGiveThemAndNullWhereItResets() throws IOException {
        Agent agent = agent("--allow-commands", "--allow-approve");
        for (McpSchema.Tool tool : agent.client.listTools().tools()) {
            Map<?, ?> properties = (Map<?, ?>) tool.inputSchema().get("properties");
            if (properties.containsKey("id")) {
                assertEquals(List.of("string", "integer"), type(properties.get("id")), tool.name());
            }
            if (tool.name().equals("edit_task")) {
                assertEquals(List.of("string", "integer"), type(((Map<?, ?>) properties.get("after")).get("items")));
                assertEquals("string", type(properties.get("title")));
                assertEquals(List.of("string", "null"), type(properties.get("body")));
                long id = create(NewTask.titled("edited"));
                properties.forEach((name, schema) -> {
                    if (type(schema) instanceof List<?> types && types.contains("null")) {
                        agent.call("edit_task", "{'id':%d,'%s':null}".formatted(id, name));
                    }
                });
            }
        }
    }

    private static Object type(Object schema) {
        return ((Map<?, ?>) schema).get("type");
    }

    @Test
    void aToolThatCanDestroyWorkSaysSo() throws IOException {
        assertEquals(Set.of("edit_task", "move_task", "fail_task"), destructive(agent()));
        assertEquals(
                Set.of(
                        "edit_task",
                        "move_task",
                        "fail_task",
                        "heartbeat_task",
                        "complete_task",
                        "block_task",
                        "release_task"),
                destructive(agent("--allow-force")));
    }

    private static Set<String> destructive(Agent agent) {
        return agent.client.listTools().tools().stream()
                .filter(tool -> tool.annotations().destructiveHint())
                .map(McpSchema.Tool::name)
                .collect(Collectors.toSet());
    }
}
